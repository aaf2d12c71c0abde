// Every legal action as a list that can be searched, so that none depends on the map to be reached.

import { fill, html, openDialog } from "../shared/dom.js";
import { unitOf } from "./plan.js";
import { once } from "./widgets.js";

export function openCatalogue(session, plan) {
  if (!session.state.options?.length) return;
  const search = html("input", {
    type: "search",
    maxlength: 200,
    placeholder: "A unit, a hex or a verb",
    input: list,
  });
  const count = html("p", { class: "quiet" });
  const choices = html("div", { class: "choices tall" });
  const dialog = openDialog("All legal actions", html("div", { class: "catalogue" }, search, count, choices));

  async function list() {
    const words = search.value;
    const { revision } = session.state;
    const found = await session.ask("actions", { search: words }, () => search.value === words);
    if (!found) return;
    const choose = ({ action, fights }) => {
      dialog.close();
      if (session.state.revision !== revision) return;
      // An attack may be rolled at once, so its odds come first.
      if (fights && !session.state.must) plan.aimAt(action.hex, unitOf({ action }));
      else session.act(action);
    };
    fill(count, `${found.options.length} of ${found.total}`, found.more && "; type to narrow the list");
    fill(
      choices,
      found.options.map((option) => html("button", { click: once(() => choose(option)) }, option.words)),
    );
  }

  search.focus();
  list();
}
