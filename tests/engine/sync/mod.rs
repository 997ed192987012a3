mod convergence;
mod device;
mod merging;

use aforesaid::{
    engine::{Forget, LinkName, RememberOptions, RoundReport, Step},
    record::{Edit, Status},
    store::{Batch, RamStore, Store},
};
use device::{Device, SECRET, link, linked, settle};
use serde_json::json;

use crate::support::*;

fn rows(device: &Device, table: &str) -> usize {
    wait(device.user.store.range(&format!("{table}/"), &format!("{table}/~"), u32::MAX)).unwrap().len()
}

#[test]
fn what_was_stored_before_sync_was_turned_on_is_sent_whole_and_is_not_sent_back() {
    let [mut laptop, mut desktop] = [0, 1].map(Device::new);
    laptop.user.say("We decided on SQLite as the database for the Heron app.");
    laptop.user.remember("我对芒果过敏");
    assert_eq!(rows(&laptop, "journal"), 0);
    laptop.start(SECRET).unwrap();
    desktop.folder = laptop.folder.clone();
    assert_eq!(desktop.start(SECRET), Ok(RoundReport { read: 1, written: 0, removed: 0 }));
    assert_eq!(desktop.memories(), laptop.memories());
    assert_eq!(desktop.sync(), RoundReport::default());
    let revision = desktop.user.revision();
    desktop.sync();
    assert_eq!((desktop.user.revision(), rows(&desktop, "journal")), (revision, 0));
}

#[test]
fn a_change_file_holds_only_what_changed_and_is_a_backup() {
    let [mut laptop] = linked();
    laptop.user.remember("I love bluegrass.");
    laptop.sync();
    laptop.user.remember("I live in Ghent.");
    laptop.sync();
    let file = laptop.folder.values().find(|file| file.contains("Ghent")).unwrap();
    let mut other = User::new();
    other.import(file.split_once('\n').unwrap().1.trim_end_matches('$'));
    assert_eq!(other.active(), ["I live in Ghent."]);
}

#[test]
fn forgetting_reaches_the_files_of_a_device_that_is_gone_and_takes_nothing_else() {
    let mut devices = linked::<2>();
    let turns =
        ["I'm allergic to mangoes. We decided on SQLite as the database for the Heron app.", "No mangoes, then."];
    devices[0].user.observe(&chat("one", &turns));
    devices[0].user.remember("I live in Ghent.");
    devices[0]
        .user
        .remember_with("Tomatoes go south", RememberOptions { scope: scope("garden"), ..Default::default() });
    settle(&mut devices);
    let [_, mut desktop] = devices;
    assert!(desktop.folder_holds("mangoes") && desktop.folder_holds("Tomatoes"));
    let allergy = desktop.user.memory("mangoes").id;
    desktop.user.forget(Forget::Memory(allergy));
    desktop.sync();
    assert!(!desktop.folder_holds("mangoes"));
    desktop.user.forget(Forget::Scope(scope("garden")));
    desktop.sync();
    assert!(!desktop.folder_holds("Tomatoes"));
    let mut phone = Device::new(9);
    phone.folder = desktop.folder.clone();
    phone.start(SECRET).unwrap();
    assert_eq!(phone.user.active().len(), 2);
    assert_eq!(phone.memories(), desktop.memories());
}

#[test]
fn a_device_that_was_away_for_months_brings_back_its_own_work_and_nothing_forgotten() {
    let mut devices = linked::<2>();
    let secret = devices[0].user.remember("The gate code word is marzipan").id;
    settle(&mut devices);
    devices[1].user.remember("I love bluegrass.");
    devices[0].user.forget(Forget::Memory(secret));
    for number in 0..60 {
        devices[0].user.now = day(3 * number);
        let options = RememberOptions { scope: scope(&format!("default/{number}")), ..RememberOptions::default() };
        devices[0].user.remember_with(&format!("Shelf {number} holds box {number}"), options);
        devices[0].sync();
    }
    assert!(devices[0].folder.len() < 30, "small files are gathered");
    // Its service puts back the files that it had.
    let old = devices[1].folder.clone();
    devices[0].folder.extend(old);
    devices[1].user.now = day(180);
    settle(&mut devices);
    for device in &mut devices {
        assert_eq!(device.user.active().len(), 61);
        assert!(!device.user.holds("marzipan") && !device.folder_holds("marzipan"));
    }
}

#[test]
fn a_copied_store_is_one_more_device() {
    let [mut laptop] = linked();
    laptop.user.remember("I love bluegrass.");
    laptop.sync();
    let (copy, mut batch) = (RamStore::default(), Batch::default());
    wait(laptop.user.store.range("", "~", u32::MAX))
        .unwrap()
        .into_iter()
        .for_each(|(key, value)| batch.put(key, value));
    wait(copy.commit(0, batch)).unwrap();
    while wait(copy.revision()).unwrap() < laptop.user.revision() {
        wait(copy.commit(wait(copy.revision()).unwrap(), Batch::default())).unwrap();
    }
    let mut devices = [laptop, Device::of(User::on(copy), 7)];
    devices[0].user.remember("I live in Ghent.");
    devices[1].user.remember("我对芒果过敏");
    settle(&mut devices);
    assert_eq!(devices[0].user.active().len(), 3);
    assert_eq!(devices[0].memories(), devices[1].memories());
}

#[test]
fn a_chat_that_was_discarded_as_damaged_comes_back_from_the_folder() {
    let [mut laptop] = linked();
    laptop.user.say("I love bluegrass.");
    laptop.sync();
    let (store, mut damage) = (&laptop.user.store, Batch::default());
    damage.put(wait(store.range("chat/", "chat/~", 1)).unwrap().remove(0).0, b"{".to_vec());
    wait(store.commit(laptop.user.revision(), damage)).unwrap();
    wait(laptop.user.engine.verify(true)).unwrap();
    assert!(laptop.user.active().is_empty());
    laptop.sync();
    assert_eq!(laptop.user.active().len(), 1);
}

#[test]
fn a_half_written_file_is_waited_for_and_after_a_week_removed() {
    let [mut laptop, mut desktop] = linked();
    laptop.user.remember("I love bluegrass.");
    laptop.sync();
    let (name, file) = laptop.folder.iter().find(|(_, file)| file.contains("bluegrass")).unwrap();
    let half = file[..file.len() - 20].to_owned();
    desktop.folder.extend([name.clone(), format!("{name}.crswap")].map(|name| (name, half.clone())));
    desktop.folder.insert("aforesaid-backup.jsonl".to_owned(), "the user's own".to_owned());
    assert_eq!((desktop.sync().read, desktop.status.waiting), (0, 2));
    desktop.folder.insert(name.clone(), file.clone());
    assert_eq!((desktop.sync().read, desktop.status.waiting), (1, 1));
    desktop.user.now = day(8);
    assert_eq!((desktop.sync().removed, desktop.status.waiting), (1, 0));
    assert!(desktop.folder.contains_key(name) && desktop.folder_holds("the user's own"));
}

#[test]
fn a_file_from_a_newer_version_is_reported_and_never_removed() {
    let [mut laptop, mut desktop] = linked();
    laptop.user.remember("I love bluegrass.");
    laptop.sync();
    let (name, file) = laptop.folder.iter().find(|(_, file)| file.contains("bluegrass")).unwrap();
    desktop.folder.insert(name.clone(), file.replace(r#""format":"#, r#""format":9"#));
    for today in [1, 30] {
        desktop.user.now = day(today);
        assert_eq!(desktop.sync(), RoundReport::default());
        assert!(desktop.status.needs_update);
    }
}

#[test]
fn a_lost_file_is_written_again_but_an_emptied_folder_is_left_empty() {
    let [mut laptop] = linked();
    laptop.user.remember("I love bluegrass.");
    laptop.sync();
    laptop.folder.retain(|_, file| !file.contains("bluegrass"));
    assert_eq!(laptop.sync().written, 0, "what replaced it may be on its way");
    laptop.user.now = day(1);
    laptop.sync();
    assert!(laptop.folder_holds("bluegrass"));
    laptop.folder.clear();
    assert_eq!(laptop.round(None, usize::MAX), Err(Step::Emptied));
}

#[test]
fn a_wrong_passphrase_turns_nothing_on_and_a_second_one_is_reported() {
    let [mut laptop, mut desktop] = [0, 1].map(Device::new);
    laptop.start(SECRET).unwrap();
    desktop.folder = laptop.folder.clone();
    assert_eq!(desktop.start("another"), Err(Step::WrongPassphrase));
    assert_eq!(wait(desktop.user.engine.link_status(LinkName::Devices)), Ok(None));
    desktop.folder.clear();
    desktop.start("another").unwrap();
    laptop.folder.append(&mut desktop.folder);
    assert_eq!(laptop.sync(), RoundReport::default());
    assert!(laptop.status.other_passphrase);
}

#[test]
fn keys_and_settings_stay_on_their_device_and_turning_sync_off_leaves_no_row() {
    let mut devices = linked::<2>();
    let changes = json!({ "maxTokens": 400, "retention": "90days", "scopeNames": { "default/p1": "Garden" } });
    wait(devices[0].user.engine.configure(&changes, day(0))).unwrap();
    settle(&mut devices);
    let settings = json!(wait(devices[1].user.engine.settings()).unwrap());
    let shared = ["maxTokens", "retention", "scopeNames"].map(|name| &settings[name]);
    assert_eq!(json!(shared), json!([800, "forever", { "default/p1": "Garden" }]));
    let [mut laptop, _] = devices;
    laptop.user.remember("I love bluegrass.");
    assert!(!laptop.user.backup().contains(SECRET) && !laptop.user.backup().contains("aforesaid-key"));
    wait(laptop.user.engine.stop_link(LinkName::Devices, day(1))).unwrap();
    assert_eq!(["link", "carried", "journal"].map(|table| rows(&laptop, table)), [0; 3]);
}

#[test]
fn dropped_text_leaves_the_folder_unless_another_device_keeps_it() {
    let turns = ["We decided on SQLite as the database for the Heron app.", "A fine choice for a small app."];
    let mut devices = linked::<2>();
    devices[0].user.observe(&chat("one", &turns));
    settle(&mut devices);
    let drop_text = |devices: &mut [Device], number: usize, today| {
        wait(devices[number].user.engine.configure(&json!({ "retention": "never" }), day(today))).unwrap();
        devices[number].user.idle();
        for today in today..today + 3 {
            devices.iter_mut().for_each(|device| device.user.now = day(today));
            settle(devices);
        }
    };
    drop_text(&mut devices, 0, 1);
    assert!(!devices[0].user.holds("fine choice"));
    assert!(devices[1].user.holds("fine choice") && devices[0].folder_holds("fine choice"));
    drop_text(&mut devices, 1, 5);
    assert!(!devices[0].folder_holds("fine choice"));
    assert_eq!(devices[0].memories(), devices[1].memories());
}

#[test]
fn a_clock_that_is_ahead_is_reported_and_blocks_nothing_done_later_elsewhere() {
    let mut devices = linked::<2>();
    devices[0].user.now = day(365);
    devices[0].user.observe(&chat("one", &["I love bluegrass.", "OK."]));
    devices[0].user.forget(Forget::Conversation("one".to_owned()));
    devices[0].user.forget(Forget::Scope(scope("default")));
    let ahead = devices[0].user.remember("I need to renew my passport.").id;
    settle(&mut devices);
    assert!(devices[1].status.clocks_differ && !devices[0].status.clocks_differ);

    devices[1].user.edit(ahead, Edit { status: Some(Status::Archived), ..Edit::default() });
    devices[1].user.remember("I live in Ghent.");
    devices[1].user.say("我对芒果过敏");
    devices[1].user.observe(&chat("one", &["We decided on SQLite as the database for the Heron app."]));
    settle(&mut devices);
    for device in &mut devices {
        assert_eq!((device.user.active().len(), device.user.list(Status::Archived).len()), (3, 1));
    }
}

#[test]
fn two_devices_with_different_first_organisations_keep_them_apart() {
    let mut devices = [0, 1].map(Device::new);
    for (device, (organisation, text)) in
        devices.iter_mut().zip([("home", "I love bluegrass."), ("work", "I live in Ghent.")])
    {
        wait(device.user.engine.bind_account(organisation, None, day(0))).unwrap();
        device.user.remember(text);
    }
    link(&mut devices);
    let scopes = |device: &mut Device| ["bluegrass", "Ghent"].map(|text| device.user.memory(text).scope.to_string());
    assert_eq!(devices.each_mut().map(scopes), [["default", "account-work"], ["account-home", "default"]]);
    let bound = wait(devices[0].user.engine.bind_account("work", None, day(0))).unwrap();
    assert_eq!(bound.scope, Some(scope("account-work")));

    devices[1].user.forget(Forget::Scope(scope("default")));
    settle(&mut devices);
    assert_eq!(devices.each_mut().map(|device| device.user.active()), [["I love bluegrass."]; 2]);
}

#[test]
fn history_that_the_user_kept_from_an_organisation_never_reaches_it_through_an_older_file() {
    let [mut laptop, mut office] = [0, 1].map(Device::new);
    laptop.user.remember("I love bluegrass.");
    laptop.start(SECRET).unwrap();
    wait(laptop.user.engine.bind_account("work", Some(false), day(0))).unwrap();
    laptop.sync();
    wait(office.user.engine.bind_account("work", None, day(0))).unwrap();
    office.folder = laptop.folder.clone();
    office.start(SECRET).unwrap();
    let memory = office.user.memory("bluegrass");
    assert_eq!(memory.scope, scope("unassigned"));
    office.user.confirm(memory.id);
    let mut devices = [office, laptop];
    settle(&mut devices);
    assert_eq!(devices[1].user.memory("bluegrass").scope, scope("default"));
}

#[test]
fn a_secret_that_is_edited_out_leaves_the_folder_and_every_device() {
    let mut devices = linked::<2>();
    let id = devices[0].user.remember("The shed tablet takes Fakeword88 to start").id;
    settle(&mut devices);
    let [laptop, mut desktop] = devices;
    desktop
        .user
        .edit(id, Edit { text: Some("The shed tablet takes the usual to start".to_owned()), ..Edit::default() });
    let mut devices = [desktop, laptop];
    settle(&mut devices);
    assert!(devices.iter_mut().all(|device| !device.folder_holds("Fakeword88") && !device.user.holds("Fakeword88")));
}
