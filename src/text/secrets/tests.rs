use super::*;
use crate::text::canonical::canonical;

/// Each secret stands between ⟦ and ⟧, and exactly that must go.
fn check(cases: &[&str]) {
    let mut faults = Vec::new();
    for case in cases {
        let text = case.replace(['⟦', '⟧'], "");
        let pieces = case.split(['⟦', '⟧']).enumerate();
        let expected: String = pieces.map(|(index, piece)| if index % 2 == 0 { piece } else { REDACTED }).collect();
        let redacted = redact(&text);
        if redacted != expected || redact(&redacted) != redacted {
            faults.push(format!("{case:?} became {redacted:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_key_goes_whatever_it_touches() {
    for key in [
        "sk-ant-api03-FAKE0a0a_FAKE-0a0aFAKE",
        "sk-FAKE0a0a0a0a0a0a0a0a0a0a",
        "AKIAFAKEFAKEFAKE0000",
        "LTAIFAKEFAKEFAKE0000",
        "AKIDFAKEFAKEFAKEFAKE0000",
        "ghp_FAKEFAKEFAKEFAKEFAKE0000",
        "eyJFAKEFAKEFAKE.eyJFAKEFAKE.FAKE-0",
    ] {
        for frame in ["@", "用@调用", "(@).", "`@`,", "**@**", "“@”", "：@。", "a\n@\nb", "_@ b_"] {
            check(&[&frame.replace('@', &format!("⟦{key}⟧"))]);
        }
    }
}

#[test]
fn a_private_key_goes_whole_or_cut_short() {
    let body = "FAKEFAKEFAKEFAKEFAKE0000+/FAKE";
    check(&[
        &format!("see\n⟦-----BEGIN PRIVATE KEY-----\n{body}\nAA==\n-----END PRIVATE KEY-----⟧\nwhy?"),
        &format!("⟦-----BEGIN EC PRIVATE KEY-----\r\n{body}\r\n{body}⟧\nwhy does it fail?"),
        &format!("⟦-----BEGIN RSA PRIVATE KEY----- {body} FAKE...⟧ 这个对吗"),
        &format!("\"⟦-----BEGIN PRIVATE KEY-----\\n{body}\\n-----END PRIVATE KEY-----⟧\\n\""),
        &format!("it ends\n⟦{body}\nAA==\n-----END PRIVATE KEY-----⟧"),
    ]);
}

#[test]
fn secrets_go_from_urls_commands_headers_and_settings() {
    check(&[
        "mongodb+srv://app:⟦F@ke#1⟧@db.example.com/x?retry=true",
        "https://example.com/v1?key=⟦FAKE0a0a0a0a0a0a⟧&page=2",
        "Server=db;Password=⟦fake⟧;Database=shop",
        "mysql -h db -uapp -p⟦fakeword⟧ shop",
        "mysql -p'⟦fake word⟧' shop",
        "sshpass -p ⟦fake⟧ ssh pi@host",
        "redis-cli -h cache -a ⟦fake12⟧ ping",
        "curl -s -u me:⟦fake⟧ https://example.com",
        "echo ⟦fake⟧ | sudo -S ls",
        "JWT_SECRET=⟦fakefakefakeword⟧",
        "⟦AKIAFAKEFAKEFAKE0000⟧,⟦FAKEfake/FAKEfakeFAKEfakeFAKEfake0000⟧",
        "tool --password ⟦Fake12⟧ --verbose",
        "CREATE USER a IDENTIFIED BY '⟦fake⟧';",
        "-H 'Authorization: Bearer ⟦FAKE0a0a.0a0a⟧'",
        "export DB_PASSWORD=⟦fakeword⟧\nDB_PORT=5432",
        "db:\n  password: ⟦fakeword⟧\n  port: 5432",
        r#"{"apiKey": "⟦FAKE0a0a0a0a⟧", "password":"⟦fake otter⟧"}"#,
        r#"{\"password\":\"⟦fake12⟧\"}"#,
        "SECRET_KEY = '⟦fakefakefake⟧'",
        "aws_secret_access_key = ⟦FAKE/fake0a0a+FAKE0a0a⟧",
        "<password>⟦fake12⟧</password>",
        &format!("TOKEN=⟦{}⟧ next", "FAKE0a".repeat(100)),
    ]);
}

#[test]
fn secrets_go_from_plain_speech() {
    check(&[
        "The wifi password is ⟦Fake-Heron-12!⟧ and the printer is upstairs.",
        "my password is ⟦fakefish⟧, is that weak?",
        "the password for the staging box is now “⟦fake otter⟧”.",
        "I changed the admin password to ⟦f@keword⟧.",
        "the password they sent me was ⟦Fake'12⟧, the new one is ⟦Fake(34)⟧.",
        "my password is ⟦fake otter lamp river⟧, or the password is ⟦Fake.Otter.Lamp⟧ maybe",
        "here is my key\n⟦FAKE0a0a0a0a0a0a⟧",
        "密码还是原来那个⟦fake1234⟧。用户名sam，密码⟦fakeword⟧",
        "user sam, password ⟦fake1234⟧",
        "the login is admin / ⟦Fake1234⟧",
        "⟦Fake1234⟧ is my laptop password",
        "the password is:\n```text\n⟦fake1234⟧\n```",
        "my passphrase is ⟦fake otter lamp river⟧.",
        "my API key is ⟦00000000-0000-4000-8000-00000000fa4e⟧.",
        "My PIN is ⟦0000⟧ and the cvv is ⟦000⟧.",
        &format!("seed phrase: ⟦{}fake⟧. Is it safe?", "fake ".repeat(11)),
        "路由器密码是⟦fake1234⟧别告诉别人",
        "資料庫密碼：⟦Fake#12⟧，埠號5432",
        "密码改成了「⟦假的口号⟧」。",
        "账号root密码⟦fake1234⟧",
        "账号密码是 admin / ⟦fake1234⟧",
        "wifi密码是⟦fakeword⟧，记一下",
        "门锁密码⟦0000⟧，支付密码是⟦零零零零零零⟧",
        "地图的key是⟦fa4e0a0a0a0a0a0a0a0a0a0a⟧怎么不生效",
        &format!("助记词是 ⟦{}fake⟧ 帮我看看", "fake ".repeat(11)),
    ]);
}

#[test]
fn login_pairs_and_codes_go() {
    check(&[
        "I sign in to the router as pi / ⟦Fakeword88⟧",
        "our Hulu login: sam@example.com, ⟦Fakeword88⟧",
        "rdp to the jump box using ⟦F4keW0rd7⟧ and tell me",
        "the passwrod is ⟦fake1234⟧",
        "my password is ⟦Fake Otter 12⟧.",
        "the code for the side gate is ⟦0042⟧, and the padlock combo is ⟦00-11-22⟧",
        "Would ⟦Fakeword88⟧ be a good password? The wifi code is ⟦fakeword88⟧",
        "平板锁屏是⟦004200⟧",
        "checking account number ⟦000123456⟧, routing ⟦000000000⟧",
        "send it to ⟦GB82 WEST 1234 5698 7654 32⟧ today",
        "recovery codes:\n⟦0a0a0-fake0\n0b0b0-fake0⟧",
        "server.login('me@example.com', '⟦fakeword⟧')",
        "后台帐密 root / ⟦Fakeword88⟧，门禁码⟦004200⟧",
        "招行卡是⟦0000 1111 2222 3333⟧，提取码 ⟦fak3⟧",
    ]);
}

#[test]
fn a_column_or_a_heading_tells_what_is_under_it() {
    check(&[
        "| Site | Password | Note |\n|---|---|---|\n| Bank | ⟦fakeword⟧ | old |\n| Mail | ⟦fake otter⟧ | |\nThanks",
        "网站\t密码\t备注\n邮箱\t⟦fakeword⟧\t常用",
        "site;PIN;owner\n\"a;b\";⟦0042⟧;me",
        "## Logins\n\n- Hulu: ⟦fakeword⟧\n\n### Work\n- VPN ⟦Fakeword88⟧\n- Rotate them yearly\n## Cars\n- Mine: Volvo240",
        "常用密码：\n- 邮箱：⟦fake1234⟧\n\n车：Volvo240",
        &format!("# Hardware wallet\n1. ⟦{}fake⟧\n\nKeep it dry", "fake\n2. ".repeat(11)),
        "| Field | Type |\n| password | text |\n| email | citext |",
        "## Passwords\n- Use a manager\n- Length: 16",
    ]);
}

#[test]
fn the_answer_to_a_request_for_a_secret_goes() {
    for (asked, answer, stored) in [
        ("Could you give me the router's password?", "fakefish", "[REDACTED]"),
        ("Which PIN did you set? I will check it.", "Oh, it's 0042.", "Oh, it's [REDACTED]."),
        ("请把数据库密码发我。", "是 fake1234，快点", "是 [REDACTED]，快点"),
        ("What is the passcode?", "dunno", "dunno"),
        ("What is the passcode?", "Ask Maria", "Ask Maria"),
        ("Which database do you use?", "Postgres16", "Postgres16"),
    ] {
        let mut chat = Redactor::default();
        chat.redact_message(asked);
        assert_eq!(chat.redact_message(answer), stored);
    }
}

#[test]
fn blotting_keeps_every_span_in_place() {
    let text = "Use [db](https://a:fake12@db.example.com), password `fake_1234`. Then rest.";
    let blotted = Redactor::default().blot_message(text);
    assert!(!blotted.contains("fake"), "{blotted}");
    assert_eq!(canonical(&blotted).chars().count(), canonical(text).chars().count());
}

#[test]
fn names_of_products_are_no_doubtful_secrets() {
    for line in ["We log in through Auth0 and OAuth2Client", "I run Postgres16 on an RTX4090", "My booking is X7K2M9QP"]
    {
        assert!(!may_hold_secret(line), "{line}");
    }
    assert_eq!(edited_out("We run Postgres16 for 5000 users", "We run MariaDB11 for 3000 users"), [""; 0]);
}

#[test]
fn card_and_identity_numbers_go() {
    check(&[
        "pay with ⟦4111 1111 1111 1111⟧ 12/30",
        "用⟦5555555555554444⟧付款",
        "⟦3782-822463-10005⟧.",
        "他的是⟦110101190001010006⟧。",
        "身份证号码：⟦000000190001010000⟧",
        "SSN ⟦123-45-6789⟧, passport number is ⟦X0000000⟧",
    ]);
}

#[test]
fn identifiers_placeholders_code_and_talk_stay() {
    check(&[
        "revert 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b, bump to v2.14.0-rc.1",
        "the idempotency key is 3f2a9c1d-8e7b-4a5f-8c3d-2e1f0a9b8c7d",
        "id 41111111-1111-1111-8c3d-2e1f0a9b8c7d at 1700000000000, ratio 0.4111111111111111",
        "order number 4111111111111111, 订单号：5555555555554444, or 4111111111111112",
        "The password is stored in Vault. My password is wrong. A password is mandatory.",
        "the password is 12 characters, the password is SHA-256 hashed, the passphrase is kept somewhere safe",
        "my password is wrong every single time; the password is out-of-date",
        "Cross the pass (3,120m), then seed beds, weed rows, water beans, stake peas, prune roses, rake leaves",
        "connect(user=name, password=db_pw)",
        "Password: must have 8 characters",
        "密码必须至少8位，密码是bcrypt加密的，密码是我的生日，密码用argon2id",
        "password = request.form['password']\nself.password = password\npassword: string;",
        "password = db.Column(db.String(120))\ntoken = jwt.encode(payload)",
        "PASSWORD=\nHOST1=db\nAPI_KEY=your_api_key_here\nDB_PASSWORD=${DB_PASSWORD}\nkey: sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "errors = { password: 'Password is required' }",
        "postgres://user:<password>@db, http://localhost:3000/@me, PWD=/home/me",
        "The key is consistency. The secret is butter. Use sk-learn-compatible-models.",
        "mysql -u root -p shop; docker run -p 8080:80 web",
    ]);
}

#[test]
fn source_and_rendered_text_are_redacted_alike() {
    for (source, page) in [
        ("**Password:** `fake1234`", "Password: fake1234"),
        ("**Password**: **fakefish**.", "Password: fakefish."),
        ("the password is `stored`", "the password is stored"),
        ("password is \"fake otter\"", "password is “fake otter”"),
        ("| password | fake1234 |", "password\tfake1234"),
        ("密码是**fake\\_12**。", "密码是fake_12。"),
    ] {
        assert_eq!(canonical(&redact(source)), canonical(&redact(page)), "{source}");
    }
}

#[test]
fn a_secret_stated_in_a_chat_goes_where_it_is_repeated_bare() {
    let mut chat = Redactor::default();
    chat.redact("my password is Fake-Heron-12! and POSTGRES_PASSWORD=postgres");
    assert_eq!(chat.redact("`Fake-Heron-12!`太弱，Fake-Heron-12 too"), "`[REDACTED]`太弱，[REDACTED] too");
    assert_eq!(chat.redact("postgres likes Fake-Heron-123"), "postgres likes Fake-Heron-123");
    assert_eq!(redact("Fake-Heron-12!"), "Fake-Heron-12!");
}

#[test]
fn redacting_twice_changes_nothing_in_any_text() {
    let pieces: Vec<&str> =
        "password|密码|key|PIN| is |是|=|: | |\n|\"|“|”|`|**|```|\\|fake12|0000|é|://a:|@b|;x=|[REDACTED]|\
        sk-FAKE0a0a0a0a0a0a|seed |otter | for |mysql -p|4111111111111111"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let once = redact(&text);
        assert_eq!(redact(&once), once, "{text:?}");
    }
}
