import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["Sync", "同步", "同步"],
  hint: [
    "Keep the same memories on all your devices, through a folder that your own service carries, such as Syncthing, Dropbox or iCloud. Its files are encrypted, and Aforesaid has no server.",
    "通过你自己的同步服务（如坚果云、Syncthing、iCloud）里的一个文件夹，让各台设备拥有同一份记忆。文件经过加密，前情没有服务器。",
    "透過你自己的同步服務（如 Dropbox、Syncthing、iCloud）裡的一個資料夾，讓每台裝置擁有同一份記憶。檔案經過加密，前情沒有伺服器。",
  ],
  unsupported: [
    "This browser cannot keep a folder open. Sync works in Chrome and Edge, and in the extension for Firefox.",
    "这个浏览器无法持续访问文件夹。同步可在 Chrome、Edge 以及 Firefox 扩展中使用。",
    "這個瀏覽器無法持續存取資料夾。同步可在 Chrome、Edge 以及 Firefox 擴充功能中使用。",
  ],
  choose: ["Choose a folder…", "选择文件夹…", "選擇資料夾…"],
  isNew: [
    (folder: string) => `“${folder}” is not in use yet. Choose a long passphrase, and use it on every device.`,
    "“{0}”还没有用于同步。请设一个较长的口令，并在每台设备上使用。",
    "「{0}」還沒有用於同步。請設定一組較長的密碼，並在每台裝置上使用。",
  ],
  isInUse: [
    (folder: string) => `“${folder}” is in use. Enter its passphrase, and its memories will be merged with these.`,
    "“{0}”已用于同步。输入口令后，其中的记忆会与这里的合并。",
    "「{0}」已用於同步。輸入密碼後，其中的記憶會與這裡的合併。",
  ],
  passphrase: ["Passphrase", "口令", "密碼"],
  again: ["Passphrase again", "再输入一次口令", "再輸入一次密碼"],
  differ: ["The two passphrases differ.", "两次输入的口令不一样。", "兩次輸入的密碼不一樣。"],
  wrongPassphrase: ["That is not this folder’s passphrase.", "这不是该文件夹的口令。", "這不是該資料夾的密碼。"],
  turnOn: ["Turn on sync", "开启同步", "開啟同步"],
  cancel: ["Cancel", "取消", "取消"],
  syncing: ["Syncing…", "正在同步…", "正在同步…"],
  through: [(folder: string) => `Syncing through “${folder}”.`, "正通过“{0}”同步。", "正透過「{0}」同步。"],
  syncNow: ["Sync now", "立即同步", "立即同步"],
  turnOff: ["Turn off sync", "关闭同步", "關閉同步"],
  needsLeave: [
    "Sync is waiting until you let the browser use the folder again. “Allow on every visit” stops it asking.",
    "需要你再次允许浏览器访问该文件夹，同步才能继续。选择“每次访问时都允许”后就不会再询问。",
    "需要你再次允許瀏覽器存取該資料夾，同步才能繼續。選擇「每次造訪時都允許」後就不會再詢問。",
  ],
  allow: ["Allow", "允许", "允許"],
  failed: ["Sync did not finish.", "同步没有完成。", "同步沒有完成。"],
  stopped: [
    "Sync is not working, so this device and your others may differ.",
    "同步没有正常运行，这台设备与其他设备的记忆可能不一致。",
    "同步沒有正常運作，這台裝置與其他裝置的記憶可能不一致。",
  ],
  mend: ["See why", "查看原因", "查看原因"],
  exchanged: [(time: string) => `Last change exchanged: ${time}`, "上次交换更改：{0}", "上次交換變更：{0}"],
  waiting: [
    (files: number) => `${files} ${files === 1 ? "file is" : "files are"} still on the way.`,
    "还有 {0} 个文件尚未传完。",
    "還有 {0} 個檔案尚未傳完。",
  ],
  otherPassphrase: [
    "Another device has another passphrase. Turn sync on again on each device, with an empty folder.",
    "另一台设备用了不同的口令。请换一个空文件夹，在每台设备上重新开启同步。",
    "另一台裝置用了不同的密碼。請換一個空資料夾，在每台裝置上重新開啟同步。",
  ],
  needsUpdate: [
    "Some changes come from a newer Aforesaid. Update this one to read them.",
    "有些更改来自较新版本的前情，更新后才能读取。",
    "有些變更來自較新版本的前情，更新後才能讀取。",
  ],
  clocksDiffer: [
    "Another device’s clock is ahead of this one’s. Check both, since memories are ordered by when they were said.",
    "另一台设备的时钟比这台快。记忆按说出的时间排序，请检查两台设备的时间。",
    "另一台裝置的時鐘比這台快。記憶依說出的時間排序，請檢查兩台裝置的時間。",
  ],
});
