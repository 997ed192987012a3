import { useEffect, useRef } from "preact/hooks";
import type { Library } from "../../ui/library.ts";
import { Alert } from "../../ui/parts/alert.tsx";
import { Toggle } from "../../ui/parts/fields.tsx";
import { Section } from "../../ui/parts/section.tsx";
import { phrases } from "../../ui/phrases.ts";
import { SyncSection } from "../../ui/sync/section.tsx";
import { LinkState, useSyncStatus } from "../../ui/sync/state.tsx";
import { useAction } from "../../ui/tasks.ts";
import { request } from "../engine/messages.ts";
import type { Sharing } from "./host.ts";
import { isResuming, obtainPermission } from "./permission.ts";

const words = phrases({
  title: ["Claude Desktop and Claude Code", "Claude Desktop 与 Claude Code", "Claude Desktop 與 Claude Code"],
  hint: [
    "Share these memories with Aforesaid’s MCP server and command line, on this computer alone. What they keep in “default” joins your first claude.ai account.",
    "与本机上前情的 MCP 服务和命令行共用这些记忆，数据不会离开这台电脑。它们存在“default”里的内容会并入你的第一个 claude.ai 账号。",
    "與本機上前情的 MCP 伺服器和命令列共用這些記憶，資料不會離開這台電腦。它們存在「default」裡的內容會併入你的第一個 claude.ai 帳號。",
  ],
  first: ["First run this in a terminal:", "请先在终端里运行：", "請先在終端機執行："],
  share: ["Share with this computer", "与这台电脑共用", "與這台電腦共用"],
  unreachable: [
    "The program did not answer. Run the command above again, and then restart the browser.",
    "程序没有响应。请重新运行上面的命令，然后重启浏览器。",
    "程式沒有回應。請重新執行上面的指令，然後重新啟動瀏覽器。",
  ],
  throughHost: [
    "This browser cannot keep a folder open. Turn on sharing with this computer, and run this once in a terminal:",
    "这个浏览器无法持续访问文件夹。请开启“与这台电脑共用”，再在终端里运行一次：",
    "這個瀏覽器無法持續存取資料夾。請開啟「與這台電腦共用」，再在終端機執行一次：",
  ],
  command: ["aforesaid sync FOLDER", "aforesaid sync 文件夹", "aforesaid sync 資料夾"],
});

/** The extension's two sections of Settings. */
export function SyncSections({ library }: { library: Library }) {
  const link = useSyncStatus(library)?.local;
  const { start, busy, failure } = useAction();

  async function share(sharing: boolean) {
    // The engine listens once it is open.
    await library.syncStatus();
    await request({ sharing } satisfies Sharing);
  }

  const toggle = (on: boolean) => start(async () => (!on || (await obtainPermission())) && share(on));
  const control = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isResuming()) return;
    control.current?.scrollIntoView({ block: "center" });
    start(() => share(true));
  }, []);

  const trouble = failure ?? link?.failure;
  return (
    <>
      <SyncSection library={library}>
        <p>
          {words.throughHost} <code>{words.command}</code>
        </p>
      </SyncSection>
      <Section title={words.title} hint={words.hint}>
        {(!link || trouble) && (
          <p>
            {words.first} <code>aforesaid connect</code>
          </p>
        )}
        <div ref={control}>
          <Toggle label={words.share} checked={Boolean(link || busy)} onChange={toggle} />
        </div>
        {link && <LinkState link={link} />}
        <Alert failure={trouble} lead={words.unreachable} />
      </Section>
    </>
  );
}
