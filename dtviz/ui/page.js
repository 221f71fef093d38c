// Streamlit adds a history entry for each new query, which would bury the Back button under every click and step.
if (!history.pushState.perPage) {
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) =>
    new URL(address, location.href).pathname === location.pathname
      ? history.replaceState(state, title, address)
      : push(state, title, address);
  history.pushState.perPage = true;
}
