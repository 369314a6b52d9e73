// Has Tencent's OpenClaw plugin save a login, through its own functions.
//
// Usage: node openclaw_state.mjs PACKAGE_DIR LOGIN_JSON
import { registerHooks } from "node:module";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";

const packageDir = process.argv[2];
const login = JSON.parse(process.argv[3]);

// All that the plugin needs of OpenClaw itself.
const host = `export const normalizeAccountId = (id) => id.replace(/[@.]/g, "-");
export const resolvePreferredOpenClawTmpDir = () => ${JSON.stringify(tmpdir())};
export const withFileLock = (path, options, work) => work();`;
registerHooks({
  resolve: (specifier, context, next) =>
    specifier.startsWith("openclaw/")
      ? { url: "data:text/javascript," + encodeURIComponent(host), shortCircuit: true }
      : next(specifier, context),
});
const load = (name) => import(pathToFileURL(`${packageDir}/dist/src/${name}.js`));

const id = (await import("openclaw/host")).normalizeAccountId(login.bot);
const accounts = await load("auth/accounts");
accounts.saveWeixinAccount(id, { token: login.token, baseUrl: login.url, userId: login.user });
accounts.registerWeixinAccountId(id);
const cursors = await load("storage/sync-buf");
cursors.saveGetUpdatesBuf(cursors.getSyncBufFilePath(id), login.cursor);
(await load("messaging/inbound")).setContextToken(id, login.user, login.reply);
await (await load("auth/pairing")).registerUserInFrameworkStore({ accountId: id, userId: "mum@im.wechat" });
