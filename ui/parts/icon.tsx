const PATHS = {
  chat: "M5 5h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8l-4 3.5V17H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM8 11h.01M12 11h.01M16 11h.01",
  about: "M12 4a3.75 3.75 0 1 0 0 7.5A3.75 3.75 0 0 0 12 4zM5 20c0-3.3 3-5.25 7-5.25s7 1.95 7 5.25",
  memories: "M7 3.5h10a1.5 1.5 0 0 1 1.5 1.5v15.5L12 16.5l-6.5 4V5A1.5 1.5 0 0 1 7 3.5z",
  review: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM8.5 12.2l2.4 2.4 4.6-5",
  chats:
    "M4.5 4h10A1.5 1.5 0 0 1 16 5.5v6a1.5 1.5 0 0 1-1.5 1.5H8l-5 3V5.5A1.5 1.5 0 0 1 4.5 4zM19.5 9a1.5 1.5 0 0 1 1.5 1.5V21l-5-3h-5.5A1.5 1.5 0 0 1 9 16.5",
  prompt: "M5 4.5h14a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-11a2 2 0 0 1 2-2zM7.5 9.5l3 2.5-3 2.5M13 15h4",
  overview: "M5 20v-7M12 20V4M19 20V9",
  files: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  settings:
    "M4 7.5h9M17 7.5h3M4 16.5h3M11 16.5h9M15 5.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 14.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  pin: "M9 3.5h6l-.5 6 3.5 4.5H6l3.5-4.5zM12 14v6.5",
  up: "M7.5 10.5v9H4v-9zM7.5 10.5 11.5 4c2 0 2.5 1.5 2.2 3L13 10h5.5c1 0 1.7 1 1.5 2l-1.4 6c-.2.9-1 1.5-2 1.5H7.5",
  down: "M7.5 13.5v-9H4v9zM7.5 13.5l4 6.5c2 0 2.5-1.5 2.2-3L13 14h5.5c1 0 1.7-1 1.5-2l-1.4-6c-.2-.9-1-1.5-2-1.5H7.5",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3",
  lock: "M6.5 10.5h11a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-8a1 1 0 0 1 1-1zM8.5 10.5v-3a3.5 3.5 0 0 1 7 0v3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <path d="M8 2h16a7 7 0 0 1 7 7v11a7 7 0 0 1-7 7H13l-7 4v-4.3A7 7 0 0 1 1 20V9a7 7 0 0 1 7-7z" />
      <path d="M14.5 9 9 14.5l5.5 5.5M22.5 9 17 14.5l5.5 5.5" />
    </svg>
  );
}
