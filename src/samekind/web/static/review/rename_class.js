import { useApp } from "../context.js";
import { html, useState } from "../vendor/preact.js";
import { ClassPicker } from "./class_picker.js";

/** A button that renames the class `label`, or merges it into another. Without a `label`, it first asks which class. */
export function RenameClass({ label }) {
  const { library, rename } = useApp();
  const [isAsking, setAsking] = useState(false);
  const [old, setOld] = useState();
  if (library.read_only || !library.classes.length) return null;
  return html`
    <button class="quiet rename" onClick=${() => (label ? setOld(label) : setAsking(true))}>
      ${label ? "Rename or merge…" : "Rename or merge a class…"}
    </button>
    ${isAsking && html`<${ClassPicker} title="Which class?" newPrefix=${null} choose=${setOld} close=${() => setAsking(false)} />`}
    ${old !== undefined &&
    html`<${ClassPicker}
      title="Rename or merge ${old}"
      except=${old}
      newPrefix="Rename to"
      knownPrefix="Merge into"
      choose=${(name) => rename(old, name)}
      close=${() => setOld()}
    >
      <p class="muted small">Type a new name, or pick a class to merge it into. Your files stay as they are, and Undo takes it back.</p>
    <//>`}
  `;
}
