// The commands that write, find and change memories.

import { KINDS } from "../kinds.ts";
import * as format from "./format.ts";
import { choice, count, textOf } from "./input.ts";
import { catchUp } from "./progress.ts";
import { command, program, run, runCaughtUp, runWithoutModel } from "./session.ts";

const TIERS = ["core", "reference", "temporary"];
const STATUSES = ["active", "pending", "superseded", "archived", "dismissed"];

export function addMemoryCommands(): void {
  command(
    "remember [text...]",
    "store a memory",
    'aforesaid remember "Invoices go out on the first of the month" --scope work',
    'echo "Answer in British English" | aforesaid remember --tier core',
  )
    .addOption(choice("--kind <kind>", "what it is (default: read from the text)", KINDS))
    .addOption(choice("--tier <tier>", "core memories are offered to every chat", TIERS))
    .option("--subject <name>", "the client, product, person or course that it is about")
    .action(async (words: string[], options) => {
      const text = await textOf(words, "text");
      await run((memory, scope) => memory.remember(text, { ...options, scope }), format.memory);
    });

  command(
    "recall [prompt...]",
    "print the block for a prompt, or nothing if no memory helps",
    'aforesaid recall "When should I bill the client?"',
    "aforesaid recall < prompt.txt",
  )
    .option("--max-tokens <count>", "the block's budget", count)
    .action(async (words: string[], options) => {
      const prompt = await textOf(words, "prompt");
      await run(
        (memory, scope) => catchUp(memory).then(() => memory.recall(prompt, { ...options, scope })),
        (recall) => recall.block,
      );
    });

  command("search [query...]", "search by keyword and by meaning", 'aforesaid search "job queue" --in messages')
    .addOption(
      choice("--in <what>", "what to search (default: memories, then messages)", ["memories", "messages", "excerpts"]),
    )
    .option("--limit <count>", "the most results of each sort", count)
    .action(async (words: string[], options) => {
      const query = await textOf(words, "query");
      await run(async (memory, scope) => {
        await catchUp(memory);
        const sorts = options.in ? [options.in] : ["memories", "messages"];
        return (await Promise.all(sorts.map((sort) => memory.search(query, { ...options, in: sort, scope })))).flat();
      }, format.found);
    });

  command("list", "list memories, newest first", "aforesaid list --status pending", "aforesaid list --subject Acme")
    .addOption(choice("--status <status>", "(default: active)", STATUSES))
    .addOption(choice("--kind <kind>", "only this kind", KINDS))
    .addOption(choice("--tier <tier>", "only this tier", TIERS))
    .option("--subject <name>", "only this subject")
    .option("--tag <tag>", "only this tag")
    .option("--limit <count>", "the most to list", count)
    .option("--offset <count>", "how many to skip", count)
    .action((options) => runCaughtUp((memory, scope) => memory.list({ ...options, scope }), format.memories));

  command("confirm <ids...>", "make memories active, and say that they are still true", "aforesaid confirm ID").action(
    (ids: string[]) =>
      runWithoutModel(async (memory) => {
        // A wrong id is found before any memory changes.
        await Promise.all(ids.map((id) => memory.get(id)));
        return Promise.all(ids.map((id) => memory.confirm(id)));
      }, format.memories),
  );

  command(
    "edit <id> [text...]",
    "change a memory; `-` takes its text from standard input",
    'aforesaid edit ID "Invoices go out on the 5th"',
    "aforesaid edit ID --tier core",
  )
    .addOption(choice("--kind <kind>", "what it is", KINDS))
    .addOption(choice("--tier <tier>", "core memories are offered to every chat", TIERS))
    .addOption(choice("--status <status>", "active also undoes a wrong replacement", STATUSES))
    .option("--move-to <scope>", "file it in another scope")
    .option("--pinned", "let nothing said in a chat replace it")
    .option("--no-pinned", "undo that")
    .option("--account-wide", "make it valid in every project of its account")
    .option("--no-account-wide", "undo that")
    .action(async (id: string, words: string[], { moveTo, ...options }) => {
      const changes = { ...options, scope: moveTo, text: words.length > 0 ? await textOf(words, "text") : undefined };
      if (Object.values(changes).every((change) => change === undefined)) program.error("error: name a change to make");
      await run((memory) => memory.edit(id, changes), format.memory);
    });

  command(
    "forget <id>",
    "erase a memory for good, with the sentences that it came from",
    "aforesaid forget ID",
    "aforesaid forget work --what scope",
  )
    .addOption(choice("--what <what>", "what the id names", ["memory", "conversation", "scope"]).default("memory"))
    .action((id: string, { what }: { what: "memory" | "conversation" | "scope" }) => {
      const target = { memory: { memory: id }, conversation: { conversation: id }, scope: { scope: id } }[what];
      return runWithoutModel((memory) => memory.forget(target), format.forgotten);
    });

  command("mentions", "list what still mentions something forgotten, and is not sent", "aforesaid mentions --erase")
    .option("--erase", "erase all of it for good")
    .option("--keep", "let all of it be sent again")
    .action(({ erase, keep }) => {
      if (erase && keep) program.error("error: expected --erase or --keep, and not both");
      return runWithoutModel(
        async (memory) => {
          const mentions = await memory.mentions();
          if (erase || keep) await memory[erase ? "eraseMentions" : "keepMentions"](mentions.map(({ id }) => id));
          return mentions;
        },
        (mentions) => format.mentions(mentions, erase ? "Erased" : keep && "Kept"),
      );
    });
}
