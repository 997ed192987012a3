//! Three devices, a careless service and wrong clocks. Each seed makes one history, and a failure names its seed.

use std::collections::BTreeSet;

use aforesaid::{
    engine::{Alteration, Forget, RememberOptions, RoundReport},
    exchange::{Chat, ChatMessage},
    record::{Edit, Role, Status, Tier},
};
use fastrand::Rng;

use super::device::{Device, Files, SECRET};
use crate::{properties::SENTENCES, support::*};

const SCOPES: [&str; 3] = ["default", "default", "default/garden"];
const TITLES: [&str; 3] = ["Heron app", "Egret app", "周会"];
/// How wrong a clock may be, in days.
const SKEWS: [f64; 5] = [0.0, 0.0, 0.01, -30.0, 400.0];

struct World {
    rng: Rng,
    devices: Vec<Device>,
    /// For each device, the files on their way to it. `None` is a removal.
    in_transit: [Vec<(String, Option<String>)>; 3],
    /// Each is said once, in a note of its own. Those that nobody forgot must reach every device.
    kept: BTreeSet<String>,
    forgotten: BTreeSet<String>,
}

impl World {
    /// Each device sets the folder up before anything has been carried.
    fn new(seed: u64) -> Self {
        let (in_transit, kept, forgotten) = Default::default();
        let mut world = Self { rng: Rng::with_seed(seed), devices: Vec::new(), in_transit, kept, forgotten };
        for number in 0..3 {
            let mut device = Device::new(seed * 3 + number as u64);
            device.user.now = day(40).plus_days(world.rng.choice(SKEWS).unwrap());
            world.devices.push(device);
            world.act(number);
            world.devices[number].start(SECRET).unwrap();
            world.post(number, &Files::new());
        }
        world
    }

    fn post(&mut self, from: usize, before: &Files) {
        let after = &self.devices[from].folder;
        for name in
            before.keys().chain(after.keys()).filter(|name| before.contains_key(*name) != after.contains_key(*name))
        {
            for (_, queue) in self.in_transit.iter_mut().enumerate().filter(|(to, _)| *to != from) {
                queue.retain(|(waiting, _)| waiting != name);
                queue.push((name.clone(), after.get(name).cloned()));
            }
            self.in_transit[from].retain(|(waiting, _)| waiting != name);
        }
    }

    fn sync(&mut self, number: usize, steps: usize) -> Option<RoundReport> {
        let before = self.devices[number].folder.clone();
        let report = self.devices[number].round(None, steps).ok();
        self.post(number, &before);
        report
    }

    /// Carries some files, in any order, some of them by halves and some twice.
    fn carry_badly(&mut self, to: usize) {
        let mut queue = std::mem::take(&mut self.in_transit[to]);
        self.rng.shuffle(&mut queue);
        for (name, file) in queue {
            let before = self.devices[to].folder.clone();
            match (self.rng.u8(..8), &file) {
                (0 | 1, _) => self.in_transit[to].push((name, file)),
                (2, Some(text)) => {
                    let half = text.chars().take(text.chars().count() / 2).collect();
                    self.devices[to].folder.insert(name.clone(), half);
                    self.in_transit[to].push((name, file));
                }
                (3, Some(text)) if !name.contains("冲突") => {
                    self.devices[to].folder.insert(name.replace(".age", " (冲突副本).age"), text.clone());
                    self.post(to, &before);
                    self.deliver(to, name, file);
                }
                _ => self.deliver(to, name, file),
            }
        }
    }

    fn deliver(&mut self, to: usize, name: String, file: Option<String>) {
        match file {
            Some(text) => self.devices[to].folder.insert(name, text),
            None => self.devices[to].folder.remove(&name),
        };
    }

    fn act(&mut self, number: usize) {
        let (rng, user) = (&mut self.rng, &mut self.devices[number].user);
        let (id, now) = (format!("chat {}", rng.u8(..4)), user.tick());
        let (memory, edit) = (rng.choice(user.all()), Edit::default());
        let (any_scope, sentence) = (scope(rng.choice(SCOPES).unwrap()), rng.choice(SENTENCES).unwrap());
        match (rng.u8(..16), memory) {
            (0, Some(memory)) => {
                let receipt = wait(user.engine.change(&[Alteration::Confirm { id: memory.id }], now)).unwrap();
                if memory.text.len() % 2 == 0 {
                    wait(user.engine.undo(&receipt, now)).unwrap();
                }
            }
            (1, Some(memory)) => {
                let status = rng.choice([Status::Active, Status::Dismissed, Status::Archived]);
                user.edit(memory.id, Edit { status, tier: rng.choice([None, Some(Tier::Core)]).unwrap(), ..edit });
            }
            (2, Some(memory)) if !self.kept.contains(&memory.text) && !self.forgotten.contains(&memory.text) => {
                user.edit(memory.id, Edit { text: Some(sentence.to_owned()), ..edit });
            }
            (3 | 4, Some(memory)) => {
                self.forgotten.extend(self.kept.take(&memory.text));
                user.forget(Forget::Memory(memory.id));
            }
            (5, _) if !user.transcript(&id).is_empty() => drop(user.forget(Forget::Conversation(id))),
            (6, _) if rng.u8(..3) == 0 => drop(user.forget(Forget::Scope(scope("default/garden")))),
            (7, _) => drop(wait(user.engine.move_chats(&[id], &any_scope, now)).unwrap()),
            (8 | 9, _) => {
                let text = format!("Note {}: the locker code word is zq{}x", rng.u32(..), rng.u32(..));
                self.kept.insert(user.remember_with(&text, RememberOptions::default()).text);
            }
            (kind, _) => {
                // Few ids, so that devices often give one id two texts, and edit what another has answered.
                let alias = |rng: &mut Rng| Some(format!("m{}", rng.u8(..6))).filter(|_| rng.bool());
                let said = ChatMessage {
                    id: alias(rng),
                    replaces: alias(rng).filter(|_| kind == 10),
                    ..ChatMessage::new(Role::User, sentence)
                };
                let messages = vec![said, ChatMessage::new(Role::Assistant, format!("Noted, {}.", rng.u8(..3)))];
                let title = rng.choice(TITLES).filter(|_| kind == 11).map(str::to_owned);
                user.observe(&Chat {
                    id,
                    title,
                    scope: Some(any_scope).filter(|_| kind == 12),
                    messages,
                    ..Chat::default()
                });
            }
        }
    }

    fn live(&mut self) {
        let away = self.rng.usize(..3);
        for step in 0..60 {
            let number = self.rng.usize(..3);
            match self.rng.u8(..10) {
                0..5 => self.act(number),
                5..8 if number != away || step % 25 == 0 => {
                    self.carry_badly(number);
                    let steps = if self.rng.u8(..5) == 0 { self.rng.usize(..12) } else { usize::MAX };
                    self.sync(number, steps);
                }
                8 => self.wait_days(0.05),
                _ => drop(self.sync(number, usize::MAX)),
            }
        }
    }

    fn wait_days(&mut self, days: f64) {
        self.devices.iter_mut().for_each(|device| device.user.now = device.user.now.plus_days(days));
    }

    /// Everything arrives, until nothing more is written.
    fn calm_down(&mut self) {
        let mut quiet_turns = 0;
        for _ in 0..14 {
            self.wait_days(0.05);
            quiet_turns += 1;
            for number in 0..3 {
                for (name, file) in std::mem::take(&mut self.in_transit[number]) {
                    self.deliver(number, name, file);
                }
                if self.sync(number, usize::MAX) != Some(RoundReport::default()) {
                    quiet_turns = 0;
                }
            }
            if quiet_turns == 2 {
                return;
            }
        }
        panic!("the devices answer each other for ever");
    }
}

#[test]
fn three_devices_agree_after_any_edits_forgets_outages_and_wrong_clocks() {
    let seeds = if std::env::var_os("SOAK").is_some() { 1000 } else { 24 };
    let (mut kept, mut forgotten) = (0, 0);
    // The last once lost a chat to a forgotten scope.
    for seed in (0..seeds).chain([960]) {
        println!("seed {seed}");
        let mut world = World::new(seed);
        world.live();
        world.calm_down();
        // One more, which has only the folder to go by.
        let mut newcomer = Device::new(u64::MAX);
        (newcomer.folder, newcomer.user.now) = (world.devices[0].folder.clone(), day(40));
        newcomer.start(SECRET).unwrap();
        world.devices.push(newcomer);

        let (records, memories) = (world.devices[0].records(), world.devices[0].memories());
        for device in &mut world.devices[1..3] {
            for (own, expected) in device.records().iter().zip(&records) {
                assert_eq!(own.to_string(), expected.to_string());
            }
            assert_eq!(device.records().len(), records.len());
            assert_eq!(device.memories(), memories);
        }
        for device in &mut world.devices {
            let backup = device.user.backup();
            assert_eq!(world.kept.iter().find(|text| !backup.contains(*text)), None);
            assert_eq!(world.forgotten.iter().find(|text| backup.contains(*text) || device.folder_holds(text)), None);
        }
        (kept, forgotten) = (kept + world.kept.len(), forgotten + world.forgotten.len());
    }
    assert!(kept > 0 && forgotten > 0);
}
