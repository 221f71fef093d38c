// Shows the HTML that Python wrote, and reports clicks on its rules and headings. Python sorts and keeps the pick.
export default function ({ parentElement, data, setTriggerValue }) {
  let list = parentElement.querySelector(".rule-list");
  if (!list) {
    list = parentElement.appendChild(document.createElement("div"));
    list.className = "rule-list";
  }
  list.style.maxHeight = data.height;
  const rules = () => [...list.querySelectorAll("[data-rule]")];
  const select = (picked) =>
    rules().forEach((rule, index, all) => {
      const chosen = +rule.dataset.rule === picked;
      rule.setAttribute("aria-current", chosen);
      rule.tabIndex = chosen || (index === 0 && !all.some((other) => +other.dataset.rule === picked)) ? 0 : -1;
    });

  const redrawn = list.written !== data.html;
  if (redrawn) {
    const heading = list.querySelector("[data-sort]:focus")?.dataset.sort;
    list.innerHTML = list.written = data.html;
    list.scrollTop = 0;
    list.querySelector(`[data-sort="${heading}"]`)?.focus();
  }
  select(data.picked);
  const current = list.querySelector("[aria-current=true]");
  if (current && data.follow && (redrawn || list.picked !== data.picked)) {
    const [rule, box] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
    if (rule.top < box.top || rule.bottom > box.bottom) list.scrollTop += rule.top - box.top - box.height / 3;
  }
  list.picked = data.picked;

  list.onclick = ({ target }) => {
    const { sort, rule } = target.closest("[data-sort], [data-rule]")?.dataset ?? {};
    if (sort) setTriggerValue("act", { of: data.of, sort });
    if (!rule) return;
    select(+rule);
    setTriggerValue("act", { of: data.of, rule: +rule });
  };
  list.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, Enter: 0, " ": 0 }[event.key];
    const at = rules().indexOf(event.target);
    if (step === undefined || at < 0) return;
    event.preventDefault();
    const next = rules()[at + step];
    next?.focus();
    next?.click();
  };
}
