// Offers the game in each format that can hold it.

import { button, byId, dialog, make } from "./dom.js";
import { checked, referee } from "./engine.js";
import { exportedText, importCommands } from "./position.js";
import { writeRecord } from "./record.js";
import { t } from "./words.js";

/** @import { Session } from "./session.js" */

const FORMATS = ["tristone", "sgf", "pgn", "ggf", "psq", "txt"];

/** @param {Session} session */
export function offerDownloads(session) {
  button("download").onclick = () => session.act(() => offer(session));
}

/** @param {Session} session */
async function offer({ game: { record, head, kind }, mode }) {
  const text = writeRecord(record, { current: mode === "play" && head.isOnMainLine ? head : undefined, marksJudged: true });
  const printed = await referee.ask("", [...importCommands(text), ...FORMATS.map((it) => `export ${it}`)]);
  checked(printed.splice(0, printed.findIndex((it) => it.startsWith("status ")) + 1 || printed.length));
  const date = new Date().toLocaleDateString("sv");
  const rows = FORMATS.flatMap((format) => {
    const note = printed[0].startsWith("info string ") ? printed.shift()?.slice("info string ".length) : "";
    const reply = printed.shift() ?? "";
    if (reply.startsWith("error ")) return [];
    const link = make(
      "a",
      { href: URL.createObjectURL(new Blob([exportedText(reply)])), download: `${kind}-${date}.${format}`, title: note },
      make("b", {}, `${t(`format.${format}`)} (.${format})`),
      make("span", { className: "quiet" }, note ? t("loses", { note }) : t("keepsAll")),
    );
    link.onclick = () => dialog("download-dialog").close();
    return make("li", {}, link);
  });
  for (const old of byId("formats").querySelectorAll("a")) URL.revokeObjectURL(old.href);
  byId("formats").replaceChildren(...rows);
  dialog("download-dialog").showModal();
}
