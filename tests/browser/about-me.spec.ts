// The profile that an import proposes, why a memory was kept, and how a topic changed.

import { expectAccessibleState } from "./support/accessibility.ts";
import { expect, test } from "./support/fixtures.ts";

test("an import proposes a profile, of which only what is ticked goes with every chat", async ({ www, site }) => {
  const { page } = www;
  const at = new Date().toISOString();
  site.addChat("Lunch", ["I'm allergic to shellfish. What can I order at a tapas bar?", "Try the tortilla."], { at });
  site.addChat("Shifts", ["I work as a midwife in Leeds. How do I recover from nights?", "Sleep early."], { at });
  site.addChat("Eggs", ["How long do I boil an egg?", "Seven minutes."], { at });
  await www.import(site.export());
  const proposal = www.section("Choose your profile");
  await expect(proposal.getByRole("listitem")).toHaveCount(2);
  await expect(proposal.getByRole("checkbox", { checked: true })).toHaveCount(0);
  await expectAccessibleState(page, "profile-proposal");
  expect((await www.stored("memory")).filter(({ tier }) => tier === "core")).toEqual([]);

  // Whoever has left the import's view is told.
  await www.open("Chats");
  await www.button("Choose your profile").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("About me");
  const allergy = proposal.getByRole("listitem").filter({ hasText: "shellfish" });
  await allergy.getByRole("checkbox").check();
  await allergy.getByRole("button", { name: "Edit" }).click();
  await www.dialog.getByRole("textbox").fill("I am allergic to shellfish, and carry an adrenaline pen");
  await www.press("Save");
  await expect(allergy).toContainText("adrenaline");
  await www.button("Add to About me").click();
  const profile = www.section("In every new chat").getByRole("listitem");
  await expect(profile).toHaveText([/adrenaline/]);
  await www.button("None of these").click();
  await expect(proposal).toHaveCount(0);
  await www.button("Undo").click();
  await expect(proposal.getByRole("listitem")).toHaveText([/midwife/]);
  await www.button("Add a line").click();
  await page.keyboard.type("Call me Noor\n");
  await expect(profile).toHaveCount(2);

  await page.goto(new URL("./", page.url()).href);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("About me");
  await profile.filter({ hasText: "Noor" }).getByRole("button", { name: "Take out" }).click();
  await expect(profile).toHaveCount(1);
  await www.open("Try");
  await page.getByRole("textbox", { name: "Your prompt" }).fill("Explain how a rainbow forms");
  await expect(page.getByRole("figure")).toContainText("adrenaline");
  await expect(page.getByRole("figure")).not.toContainText(/midwife|Noor/);
});

test("a profile that was chosen under the import's report is offered nowhere else", async ({ www, site }) => {
  const at = new Date().toISOString();
  site.addChat("Lunch", ["I'm allergic to shellfish. What can I order at a tapas bar?", "Try the tortilla."], { at });
  site.addChat("Shifts", ["I work as a midwife in Leeds. How do I recover from nights?", "Sleep early."], { at });
  await www.import(site.export());
  const lines = www.section("Choose your profile").getByRole("listitem");
  await lines.filter({ hasText: "shellfish" }).getByRole("checkbox").check();
  await www.button("Add to About me").click();
  await expect(lines).toHaveText([/midwife/]);
  await www.indexed();
  await expect(www.button("Choose your profile")).toHaveCount(0);
});

test("a memory says why it was kept and whose words it has, and one that was set aside is restored", async ({
  www,
}) => {
  const { page } = www;
  // The reader's verdicts come in a backup, so that none of this hangs on the model.
  const backup = await page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ store: ":memory:", model: null });
    const verdicts = {
      "Prune the pear tree in February": { trigger: "conclusion", agreed: true },
      "From here on out": { trigger: "guess", setAside: true },
    };
    for (const text of Object.keys(verdicts)) await memory.remember(text);
    await memory.remember("The boat is moored at Hythe", { by: "assistant" });
    await memory.remember("Bins go out on Thursdays");
    const judged = (key, value) =>
      key === "statements" ? value.map((one) => ({ ...one, ...verdicts[one.text], unlabelled: false })) : value;
    const lines = (await (await memory.export()).text()).trim().split("\n");
    await memory.close();
    return lines.map((line) => JSON.stringify(JSON.parse(line, judged))).join("\n");
  });
  const claudes = JSON.stringify([{ account_uuid: "a", conversations_memory: "The user keeps bees in Kent." }]);
  await www.pick({ "backup.jsonl": backup, "memories.json": claudes });
  await expect(www.section("Import")).toContainText("Imported backup.jsonl and memories.json");

  await www.open("Memories");
  for (const [text, smallPrint, why] of [
    ["pear tree", "Agreed with Claude", "Claude proposed it and you agreed"],
    ["Hythe", "Claude’s note", "Claude saved it"],
    ["Bins", "your note", "you asked for it to be remembered"],
  ]) {
    await expect(www.memories.filter({ hasText: text })).toContainText(smallPrint);
    await www.openMemory(text);
    await expect(www.dialog).toContainText(why);
    await www.press("Close");
  }

  await www.button("1 archived or set aside").click();
  await expect(www.memories).toHaveText([/From here on out.*Set aside/]);
  await www.openMemory("From here on out");
  await expect(www.dialog).toContainText("did not seem worth a note");
  await www.press("Put back in use");
  await www.press("Close");
  await www.choose("Status", "In use");
  await expect(www.memories).toHaveCount(4);

  await www.open("Review");
  await expect(page.getByRole("article")).toContainText(/bees.*Claude’s note.*The words are not yours/);
  await page.getByRole("button", { name: "bees" }).click();
  await expect(www.section("History")).toContainText("Taken from Claude’s notes");
  await expect(www.dialog).not.toContainText(/Said|You:|your note/);
});

test("a topic shows why each step was retired or questioned, and one click says that both hold", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
    await memory.remember("The staging port is 8080", { at: daysAgo(30) });
    await memory.remember("The staging port is now 9090", { at: daysAgo(20) });
    const { id } = await memory.remember("I live in Ghent", { at: daysAgo(30) });
    await memory.edit(id, { pinned: true });
    await memory.remember("I live in Lille now");
    await memory.close();
  });
  await www.indexed();
  await www.open("Memories");
  const topic = www.section("How this changed");
  await www.openMemory("9090");
  await expect(topic.getByRole("listitem")).toHaveText([
    /^The staging port is 8080.*Replaced.*Retired, since “The staging port is now/,
    /^The staging port is now 9090/,
  ]);
  await expectAccessibleState(www.page, "topic");
  await www.press("Both hold");
  await expect(topic.getByRole("listitem").first()).toContainText("you said that it still holds");
  await expect(topic).not.toContainText(/Replaced|Tied|Both hold/);
  await www.press("Undo");
  await expect(topic).toContainText("Retired");
  await www.press("Close");

  await www.openMemory("I live in Ghent");
  await expect(topic).toContainText(/Questioned by “I live in Lille.*only you can retire it/);
  await www.press("Both hold");
  await expect(topic).not.toContainText(/Questioned|To verify/);
  await www.press("Close");
  await www.open("Review");
  await expect(www.page.getByRole("heading", { name: "Nothing to review" })).toBeVisible();
});
