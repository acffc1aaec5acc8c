import { createContext, useContext } from "./vendor/preact.js";

export const AppContext = createContext();

/** The library's summary, `revision` (which rises whenever the library may have changed), and actions. */
export const useApp = () => useContext(AppContext);
