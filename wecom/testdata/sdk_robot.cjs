// Drives WeCom's own SDK as a robot. Arguments: its folder, URL, Bot ID, Secret.
const [sdk, wsUrl, botId, secret] = process.argv.slice(2);
const { WSClient } = require(sdk);

const quiet = () => {};
const client = new WSClient({ wsUrl, botId, secret, heartbeatInterval: 1000, logger: { debug: quiet, info: quiet, warn: console.error, error: console.error } });

process.on("unhandledRejection", (reason) => {
  console.error(reason);
  process.exit(1);
});

const card = (title) => ({ card_type: "button_interaction", task_id: "ask-1", main_title: { title }, button_list: [{ text: "Allow", key: "yes" }] });

client.on("event.enter_chat", (frame) => client.replyWelcome(frame, { msgtype: "text", text: { content: "welcome" } }));

client.on("message.text", async (frame) => {
  await client.replyStream(frame, "s1", "draft", false);
  await client.replyStream(frame, "s1", "heard " + frame.body.text.content, true);
  await client.sendMessage("mei", { msgtype: "template_card", template_card: card("Go on?") });
});

client.on("event.template_card_event", (frame) => client.updateTemplateCard(frame, card("pressed " + frame.body.event.template_card_event.event_key)));

client.on("message.file", async (frame) => {
  const { buffer, filename } = await client.downloadFile(frame.body.file.url, frame.body.file.aeskey);
  const media = await client.uploadMedia(buffer, { type: "file", filename });
  await client.sendMediaMessage("mei", "file", media.media_id);
  // The test cuts the socket once this is shown, perhaps before its ack.
  await client.sendMessage("mei", { msgtype: "markdown", markdown: { content: "sent it back" } }).catch(quiet);
});

client.on("event.disconnected_event", () => process.stdout.write("evicted", () => process.exit(0)));

client.connect();
