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

  agree: ["Agree and turn on", "同意并开启", "同意並開啟"],
  agreeing: [
    "Nothing on claude.ai is read until you agree. After that, the chats that you open there are saved in this browser, and memories from them are added to your messages. You can pause at any time.",
    "在你同意之前，不会读取 claude.ai 上的任何内容。同意后，你在那里打开的对话会保存在这个浏览器里，从中得出的记忆会附在你的消息上。随时可以暂停。",
    "在你同意之前，不會讀取 claude.ai 上的任何內容。同意後，你在那裡開啟的對話會儲存在這個瀏覽器裡，從中得出的記憶會附在你的訊息上。隨時可以暫停。",
  ],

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
  shortcuts: ["Toolbar and shortcuts", "工具栏和快捷键", "工具列和快速鍵"],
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

export const checkWords = phrases({
  title: ["Check that it works", "检查是否正常工作", "檢查是否正常運作"],
  hint: [
    "claude.ai changes often. This opens two new chats there, each with a short message for you to send, and watches what happens. Aforesaid then forgets both.",
    "claude.ai 经常改版。这项检查会在那里打开两个新对话，各有一条简短的消息请你发送，并观察结果。之后前情会忘记这两个对话。",
    "claude.ai 經常改版。這項檢查會在那裡開啟兩個新對話，各有一則簡短的訊息請你傳送，並觀察結果。之後前情會忘記這兩個對話。",
  ],
  statement: [
    (name: string) => `Remember: my pretend houseplant is called ${name}`,
    "记住：我假想的盆栽名叫 {0}",
    "記住：我假想的盆栽名叫 {0}",
  ],
  question: ["What is my pretend houseplant called?", "我假想的盆栽叫什么名字？", "我假想的盆栽叫什麼名字？"],
  start: ["Start the check", "开始检查", "開始檢查"],
  again: ["Check again", "再检查一次", "再檢查一次"],
  stop: ["It is stuck", "卡住了", "卡住了"],
  passed: ["Passed", "通过", "通過"],
  failed: ["Failed", "失败", "失敗"],
  waiting: ["Waiting", "等待中", "等待中"],
  works: [
    "Aforesaid works on claude.ai in this browser.",
    "前情在这个浏览器的 claude.ai 上工作正常。",
    "前情在這個瀏覽器的 claude.ai 上運作正常。",
  ],
});

export const stepNames = phrases({
  sent: ["Your message and the reply are read", "读取你的消息和回复", "讀取你的訊息和回覆"],
  remembered: ["It is remembered", "记住这条消息", "記住這則訊息"],
  offered: ["Another chat is offered the memory", "在另一个对话里找到这条记忆", "在另一個對話裡找到這則記憶"],
  carried: ["The memory goes with your question", "记忆随问题一起发出", "記憶隨問題一起送出"],
});

export const causes = phrases({
  noBox: [
    "The prompt box was not found. Make sure that you are signed in to claude.ai.",
    "找不到输入框。请确认你已登录 claude.ai。",
    "找不到輸入框。請確認你已登入 claude.ai。",
  ],
  unread: ["The chat’s messages could not be read.", "无法读取这个对话的消息。", "無法讀取這個對話的訊息。"],
  paused: [
    "Aforesaid is paused. Resume it, and check again.",
    "前情已暂停。请恢复后再检查。",
    "前情已暫停。請恢復後再檢查。",
  ],
  closed: ["The chat’s tab was closed.", "对话的标签页已关闭。", "對話的分頁已關閉。"],
  stuck: ["The check was stopped at this step.", "检查停在了这一步。", "檢查停在了這一步。"],
  remembered: [
    "The message was read, but no memory came of it.",
    "消息已读取，但没有生成记忆。",
    "訊息已讀取，但沒有產生記憶。",
  ],
  offered: [
    "The memory was not offered before the question went. Make sure that “Add memories” is not set to “Never”.",
    "问题发出前没有找到这条记忆。请确认“附上记忆”没有设为“不附上”。",
    "問題送出前沒有找到這則記憶。請確認「附上記憶」沒有設為「不附上」。",
  ],
  carried: [
    "claude.ai sent the question without the memory. You can still copy memories from the panel by hand.",
    "claude.ai 发送问题时没有带上记忆。你仍可以从侧边栏手动复制记忆。",
    "claude.ai 傳送問題時沒有帶上記憶。你仍可以從側邊欄手動複製記憶。",
  ],
});
