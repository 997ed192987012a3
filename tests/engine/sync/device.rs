//! A device with its own copy of the folder. Files are labelled with their key instead of encrypted.

use std::collections::BTreeMap;

use aforesaid::{
    engine::{LinkName, LinkStatus, Reply, RoundReport, Setup, Step},
    record::Memory,
};

use crate::{properties::quick_user, support::*};

pub type Files = BTreeMap<String, String>;

pub struct Device {
    pub user: User,
    pub folder: Files,
    pub status: LinkStatus,
    nonces: fastrand::Rng,
}

impl Device {
    pub fn new(seed: u64) -> Self {
        Self::of(quick_user(), seed)
    }

    pub fn of(user: User, seed: u64) -> Self {
        Self { user, folder: Files::new(), status: LinkStatus::default(), nonces: fastrand::Rng::with_seed(seed) }
    }

    pub fn start(&mut self, secret: &str) -> Result<RoundReport, Step> {
        self.round(Some(Setup { place: "folder".to_owned(), secret: Some(secret.to_owned()) }), usize::MAX)
    }

    #[track_caller]
    pub fn sync(&mut self) -> RoundReport {
        self.round(None, usize::MAX).unwrap()
    }

    /// Gives the step at which it ended, if it did not finish. It is killed after `steps` of them.
    pub fn round(&mut self, setup: Option<Setup>, steps: usize) -> Result<RoundReport, Step> {
        let listing = self.folder.iter().map(|(name, text)| (name.clone(), text.len() as u64)).collect();
        let (nonce, now) = (std::array::from_fn(|_| self.nonces.u8(..)), self.user.tick());
        let mut round = wait(self.user.engine.begin_round(LinkName::Devices, setup, listing, nonce, now)).unwrap();
        let mut reply = Reply::Done;
        for _ in 0..steps {
            reply = match wait(self.user.engine.step_round(&mut round, reply, now)).unwrap() {
                Step::Unlock { name, secret } => match self.open(&name, &secret) {
                    Reply::Contents(identity) => Reply::Identity(identity),
                    other => other,
                },
                Step::MakeKey { name, secret } => {
                    self.seal(name.clone(), &secret, &name);
                    Reply::Identity(name)
                }
                Step::Read { name, identity } => self.open(&name, &identity.unwrap()),
                Step::Write { name, identity, text } => self.seal(name, &identity.unwrap(), &text),
                Step::Remove { name } => {
                    self.folder.remove(&name);
                    Reply::Done
                }
                Step::Pause => Reply::Done,
                Step::Finish { report, status } => {
                    self.status = status;
                    self.user.idle();
                    return Ok(report);
                }
                end @ (Step::WrongPassphrase | Step::Emptied) => return Err(end),
            };
        }
        Err(Step::Pause)
    }

    fn open(&self, name: &str, key: &str) -> Reply {
        match self.folder[name].strip_suffix('$').and_then(|whole| whole.split_once('\n')) {
            Some((label, text)) if label == key => Reply::Contents(text.to_owned()),
            Some(_) => Reply::Refused,
            None => Reply::Broken,
        }
    }

    fn seal(&mut self, name: String, key: &str, text: &str) -> Reply {
        let file = format!("{key}\n{text}$");
        let size = file.len() as u64;
        assert_eq!(self.folder.insert(name, file), None, "a file is never written twice");
        Reply::Written(size)
    }

    pub fn folder_holds(&self, text: &str) -> bool {
        self.folder.values().any(|file| file.contains(text))
    }

    /// Every memory, whole, as it is on one fixed day.
    pub fn memories(&mut self) -> Vec<Memory> {
        let now = std::mem::replace(&mut self.user.now, day(1000));
        let mut memories = self.user.all();
        self.user.now = now;
        memories.sort_by_key(|memory| memory.id);
        memories
    }

    /// The chats and tombstones of its backup, without what each device derives for itself.
    pub fn records(&mut self) -> Vec<serde_json::Value> {
        let backup = self.user.backup();
        let lines = backup.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let mut records = Vec::from_iter(lines.filter(|line| line["type"] == "chat" || line["type"] == "tombstone"));
        for chat in records.iter_mut().filter_map(|line| line.get_mut("conversation")?.as_object_mut()) {
            chat.remove("summary");
        }
        records
    }
}

pub const SECRET: &str = "secret";

/// Devices that have set up one folder.
pub fn linked<const N: usize>() -> [Device; N] {
    let mut devices = std::array::from_fn(|seed| Device::new(seed as u64));
    link(&mut devices);
    devices
}

pub fn link(devices: &mut [Device]) {
    let mut folder = Files::new();
    for device in &mut *devices {
        device.folder = folder;
        device.start(SECRET).unwrap();
        folder = device.folder.clone();
    }
    devices[0].folder = folder;
    settle(devices);
}

/// Syncs each in turn, on the first one's folder, until a whole turn does nothing. Gives the files that it wrote.
pub fn settle(devices: &mut [Device]) -> u32 {
    let (mut folder, mut written) = (devices[0].folder.clone(), 0);
    for _ in 0..8 {
        let mut is_quiet = true;
        for device in &mut *devices {
            device.folder = folder;
            let report = device.sync();
            is_quiet &= report == RoundReport::default();
            (folder, written) = (device.folder.clone(), written + report.written);
        }
        if is_quiet {
            return written;
        }
    }
    panic!("the devices answer each other for ever");
}
