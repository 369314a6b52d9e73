// Drives Tencent's own client through a login, a poll, downloads, typing, sends
// and uploads, and prints what it received as JSON.
// Usage: node tencent.mjs PACKAGE_DIR SERVER_URL FILE...
import { registerHooks } from "node:module";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";

const [packageDir, server, ...files] = process.argv.slice(2);

// The client is a plugin. This is all that it needs of its host.
const host = `export const normalizeAccountId = (id) => id;
export const resolvePreferredOpenClawTmpDir = () => ${JSON.stringify(tmpdir())};
export const withFileLock = (path, options, work) => work();`;
registerHooks({
  resolve: (specifier, context, next) =>
    specifier.startsWith("openclaw/")
      ? { url: "data:text/javascript," + encodeURIComponent(host), shortCircuit: true }
      : next(specifier, context),
});

// Its login always names the real host. Nothing but the simulator is dialled.
const dial = globalThis.fetch;
globalThis.fetch = (address, init) => {
  const url = String(address).replace("https://ilinkai.weixin.qq.com", server);
  if (!url.startsWith(server + "/")) throw new Error("not the simulator: " + url);
  return dial(url, init);
};

const load = (name) => import(pathToFileURL(`${packageDir}/dist/src/${name}.js`));
const api = await load("api/api");
const login = await load("auth/login-qr");
const { downloadMediaFromItem } = await load("media/media-download");
const { resolvePartialQuote } = await load("messaging/partial-quote");
const { sendMessageWeixin } = await load("messaging/send");
const { sendWeixinMediaFile } = await load("messaging/send-media");

const { sessionKey } = await login.startWeixinLoginWithQr({ apiBaseUrl: server });
const account = await login.waitForWeixinLogin({ sessionKey, apiBaseUrl: server });
const auth = { baseUrl: account.baseUrl, token: account.botToken };
const cdnBaseUrl = server + "/c2c";

await api.notifyStart(auth);
const { msgs } = await api.getUpdates(auth);
const seen = { ids: [], files: [], selections: [] };
for (const { message_id, item_list: [item] } of msgs) {
  seen.ids.push(message_id);
  if (item.ref_msg) {
    seen.selections.push(resolvePartialQuote(msgs[0].item_list[0].text_item.text, item.ref_msg.partial_text).resolved);
  }
  const saveMedia = async (data) => ({ path: String(seen.files.push(data.toString("base64"))) });
  await downloadMediaFromItem(item, { cdnBaseUrl, saveMedia, log() {}, errLog: console.error, label: "test" });
}

const { from_user_id: to, context_token: contextToken } = msgs.at(-1);
const { typing_ticket } = await api.getConfig({ ...auth, ilinkUserId: to, contextToken });
for (const status of [1, 2]) {
  await api.sendTyping({ ...auth, body: { ilink_user_id: to, typing_ticket, status } });
}
const opts = { ...auth, contextToken };
await sendMessageWeixin({ to, text: "车站在那边 <&>", opts });
for (const filePath of files) {
  await sendWeixinMediaFile({ filePath, to, text: "", opts, cdnBaseUrl });
}
await api.notifyStop(auth);
console.log(JSON.stringify(seen));
