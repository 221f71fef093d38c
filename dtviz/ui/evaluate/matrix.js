// Python writes the table, with all text escaped; this reports the cell that is clicked.
export default function ({ data, parentElement, setTriggerValue }) {
  let box = parentElement.querySelector(".matrix-box");
  if (!box) {
    box = parentElement.appendChild(document.createElement("div"));
    box.className = "matrix-box";
  }
  const focused = box.querySelector("button:focus")?.dataset.cell;
  box.innerHTML = data.table;
  box.style.maxHeight = data.height;
  if (focused) box.querySelector(`[data-cell="${focused}"]`)?.focus({ preventScroll: true });
  box.onclick = (event) => {
    const cell = event.target.closest("button")?.dataset.cell;
    if (cell) setTriggerValue("pick", { identity: data.identity, cell: cell.split(" ").map(Number) });
  };
}
