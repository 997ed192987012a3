import { phrases } from "../ui/phrases.ts";

export const words = phrases({
  welcome: ["Bring your history", "把以前的对话带过来", "把以前的對話帶過來"],
  pitch: [
    "Import your Claude or ChatGPT chats, search them by meaning, and copy what matters into any assistant. Nothing is uploaded.",
    "导入 Claude 或 ChatGPT 的对话，按意思搜索，再把用得上的记忆复制给任何助手。不会上传任何内容。",
    "匯入 Claude 或 ChatGPT 的對話，依意思搜尋，再把用得上的記憶複製給任何助理。不會上傳任何內容。",
  ],
  addSample: ["Try sample data", "试用示例数据", "試用範例資料"],
  removeSample: ["Remove the sample", "移除示例", "移除範例"],
  sample: ["Sample", "示例", "範例"],
  sampleShown: [
    "This is made-up sample data, in a scope of its own.",
    "这些是虚构的示例数据，放在单独的范围里。",
    "這些是虛構的範例資料，放在單獨的範圍裡。",
  ],
  sampleAmong: [
    "What is tagged “Sample” is made up, and stays apart from your own memories.",
    "标有“示例”的内容是虚构的，与你自己的记忆互不相通。",
    "標有「範例」的內容是虛構的，與你自己的記憶互不相通。",
  ],
  privacy: ["Privacy policy", "隐私政策（英文）", "隱私權政策（英文）"],
  trySample: ["Try a prompt on it", "用它试一试提问", "用它試一試提問"],

  loading: [
    (share: string) => `Loading the model: ${share}. Until then, search goes by keyword.`,
    "正在加载模型：{0}。在此之前按关键词搜索。",
    "正在載入模型：{0}。在此之前依關鍵字搜尋。",
  ],
  updated: ["A new version is ready.", "新版本已就绪。", "新版本已就緒。"],
  reload: ["Reload", "重新加载", "重新載入"],

  page: ["This page", "本页", "本頁"],
  offline: ["It works with the network off.", "断网也能使用。", "離線也能使用。"],
  notOffline: ["It needs the network for now.", "目前还需要联网才能打开。", "目前還需要連線才能開啟。"],
  persistent: [
    "The browser has agreed to keep these memories.",
    "浏览器已同意长期保留这些记忆。",
    "瀏覽器已同意長期保留這些記憶。",
  ],
  evictable: [
    "The browser may clear these memories when space is short, or after a long absence. Installing the page makes that less likely. Keep a backup.",
    "空间不足或长期未访问时，浏览器可能清除这些记忆。安装本页可以降低这种可能，也请留好备份。",
    "空間不足或長期未造訪時，瀏覽器可能清除這些記憶。安裝本頁可以降低這種可能，也請留好備份。",
  ],
  persist: ["Ask the browser to keep them", "请求浏览器长期保留", "請求瀏覽器長期保留"],
  refused: ["The browser declined.", "浏览器没有同意。", "瀏覽器沒有同意。"],
  install: ["Install", "安装", "安裝"],

  packHint: [
    "To use another, choose all the files of its pack. Everything is then indexed again.",
    "要换用别的模型，请选中模型包里的全部文件。之后会重新建立索引。",
    "要改用別的模型，請選取模型包裡的全部檔案。之後會重新建立索引。",
  ],
  choosePack: ["Choose a pack", "选择模型包", "選擇模型包"],
  defaultPack: ["Use the default model", "使用默认模型", "使用預設模型"],
});
