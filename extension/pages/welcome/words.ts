import { phrases } from "../../../ui/phrases.ts";

export const words = phrases({
  title: ["Say it once.", "说一次就够了。", "說一次就夠了。"],
  lead: [
    "Aforesaid notices what you decide and prefer on claude.ai, and puts the few notes that matter in front of a later prompt. You see them above the box first, and can take any out.",
    "前情会记下你在 claude.ai 上的决定和偏好，并在以后提问时附上真正相关的几条。它们会先显示在输入框上方，随时可以拿掉。",
    "前情會記下你在 claude.ai 上的決定和偏好，並在以後提問時附上真正相關的幾則。它們會先顯示在輸入框上方，隨時可以拿掉。",
  ],
  openClaude: ["Open claude.ai", "打开 claude.ai", "開啟 claude.ai"],
  openLibrary: ["See your memories", "查看我的记忆", "查看我的記憶"],

  reads: ["What it reads", "读取什么", "讀取什麼"],
  readsText: [
    "The chats that you open on claude.ai in this browser, and no other site. Never incognito or shared chats. Passwords and keys that it recognises are removed before anything is saved.",
    "只读取你在这个浏览器里打开的 claude.ai 对话，不涉及其他网站，也从不读取无痕对话和分享的对话。识别出的密码和密钥会在保存前去掉。",
    "只讀取你在這個瀏覽器裡開啟的 claude.ai 對話，不涉及其他網站，也從不讀取無痕對話和分享的對話。辨識出的密碼和金鑰會在儲存前去掉。",
  ],
  stays: ["Where it stays", "存在哪里", "存在哪裡"],
  staysText: [
    "On this device. There is no account and no server. Claude sees a memory only when it goes out as part of a message that you send.",
    "就在这台设备上，没有账号，也没有服务器。只有随你的消息一起发出的记忆，Claude 才会看到。",
    "就在這台裝置上，沒有帳號，也沒有伺服器。只有隨你的訊息一起送出的記憶，Claude 才會看到。",
  ],
  misses: ["What it cannot see", "看不到什么", "看不到什麼"],
  missesText: [
    "Chats on your phone or in the desktop app, and those from before today, stay unseen until you open them here or import them.",
    "手机或桌面应用里的对话，以及今天之前的对话，要在这里打开或导入后才看得到。",
    "手機或桌面應用程式裡的對話，以及今天之前的對話，要在這裡開啟或匯入後才看得到。",
  ],
  shortcuts: ["At hand", "随手可用", "隨手可用"],
  shortcutsHint: [
    "Pin Aforesaid to the toolbar: its button opens the panel, and shows when it is paused or not working.",
    "建议把前情固定到工具栏：点击图标可打开侧边栏，暂停或无法工作时图标也会提示。",
    "建議把前情固定到工具列：按一下圖示可開啟側邊欄，暫停或無法運作時圖示也會提示。",
  ],

  trial: ["Try it now", "马上试试", "馬上試試"],
  trialHint: [
    "This is the real engine on a scratch store: nothing here is kept or sent. Change the words if you like.",
    "这里用的是真正的引擎和一个临时存储，内容不会保留，也不会发出。可以改成你自己的话。",
    "這裡用的是真正的引擎和一個暫存空間，內容不會保留，也不會送出。可以改成你自己的話。",
  ],
  said: ["In one chat, you say", "在一个对话里，你说", "在一個對話裡，你說"],
  saidExample: [
    "We decided to use PostgreSQL for the invoice service.",
    "发票服务的数据库我们决定用 PostgreSQL。",
    "發票服務的資料庫我們決定用 PostgreSQL。",
  ],
  asked: ["Weeks later, in another, you ask", "几周后，在另一个对话里，你问", "幾週後，在另一個對話裡，你問"],
  askedExample: [
    "Write a backup script for the invoice service’s database.",
    "帮我给发票服务的数据库写个备份脚本。",
    "幫我給發票服務的資料庫寫個備份腳本。",
  ],
  run: ["See what Claude would get", "看看 Claude 会收到什么", "看看 Claude 會收到什麼"],
  running: ["Loading the model…", "正在加载模型…", "正在載入模型…"],
  nothingKept: [
    "Your question alone: nothing in the first message read as a firm decision, preference or fact. Start it with “Remember:” to be sure.",
    "只有你的问题：第一条消息里没有明确的决定、偏好或事实。用“记住：”开头就一定会记下。",
    "只有你的問題：第一則訊息裡沒有明確的決定、偏好或事實。用「記住：」開頭就一定會記下。",
  ],
  unrelated: [
    "Your question alone. The first message was remembered, but does not seem to help with this one.",
    "只有你的问题。第一条消息已记住，但看起来与这个问题无关。",
    "只有你的問題。第一則訊息已記住，但看起來與這個問題無關。",
  ],
});
