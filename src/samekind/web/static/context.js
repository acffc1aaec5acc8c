import { createContext, useContext } from "./vendor/preact.js";

export const AppContext = createContext();

/**
 * What every view shares: the `library`'s summary, a `revision` that changes whenever the library may have,
 * the number of `returns` to this tab from elsewhere and of `recoveries` from an outage,
 * and the actions that `Shell` in app.js provides.
 */
export const useApp = () => useContext(AppContext);
