use super::*;

/// A Wednesday in Beijing, and still Tuesday in UTC.
fn said() -> Time {
    "2025-04-02T01:30:00+08:00".parse().unwrap()
}

fn check(cases: &[(&str, &str)]) {
    let results = cases.iter().map(|&(text, expected)| (text, resolve(text, said()).text, expected));
    let faults: Vec<_> = results.filter(|(_, resolved, expected)| resolved != expected).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn relative_days_become_dates() {
    check(&[
        ("The recital is next Friday.", "The recital is on 2025-04-11."),
        ("Send it by tomorrow, not the day after tomorrow", "Send it by 2025-04-03, not on 2025-04-04"),
        ("Yesterday I paid; last Monday I signed", "On 2025-04-01 I paid; on 2025-03-31 I signed"),
        ("Today is the cutoff", "2025-04-02 is the cutoff"),
        ("We fly tomorrow morning", "We fly on the morning of 2025-04-03"),
        (
            "It broke last night and ships tonight",
            "It broke on the night of 2025-04-01 and ships on the night of 2025-04-02",
        ),
        ("due this Monday or Tuesday next week", "due on 2025-04-07 or on 2025-04-08"),
        ("I need to file by Friday", "I need to file by 2025-04-04"),
        ("The viva was on Friday", "The viva was on 2025-03-28"),
        ("It arrived three days ago", "It arrived on 2025-03-30"),
        ("The exam is in 10 days", "The exam is on 2025-04-12"),
        ("下周三答辩，上週五交了初稿", "2025-04-09答辩，2025-03-28交了初稿"),
        ("明天3点开会，大后天出差", "2025-04-03 3点开会，2025-04-05出差"),
        ("今晚发版，這個禮拜天休息", "2025-04-02晚上发版，2025-04-06休息"),
        ("周五之前要交", "2025-04-04之前要交"),
        ("下个月十五号搬家，我三天后体检", "2025-05-15搬家，我2025-04-05体检"),
        ("明年3月8日入职", "2026-03-08入职"),
    ]);
}

#[test]
fn coarse_dates_stay_coarse() {
    check(&[
        ("I moved last month", "I moved in March 2025"),
        ("We launch next week", "We launch in the week of 2025-04-07"),
        ("by the end of this year", "by the end of 2025"),
        ("I quit two years ago and start next March", "I quit in 2023 and start in March 2026"),
        ("camping this weekend", "camping on the weekend of 2025-04-05"),
        ("上个月离职，明年考研", "2025年3月离职，2026年考研"),
        ("下周一起吃饭", "2025-04-07那一周一起吃饭"),
        ("去年十二月买的，两个月前坏了", "2024年12月买的，2025年2月坏了"),
    ]);
}

#[test]
fn habits_names_durations_and_code_stay() {
    for text in [
        "We will deploy every Friday",
        "Timesheets are always due by Friday",
        "No releases on Friday",
        "I read USA Today and watch Last Week Tonight",
        "Tomorrow Never Dies is my favourite",
        "Call date.today() or `tomorrow`",
        "I wrote it in three days, in the last week of term, and left the next day",
        "Rent goes out on the last Friday of the month",
        "We went sailing this weekend",
        "You will see four towns in one day",
        "My birthday is May 3",
        "You may 3D print it",
        "每周三要开例会",
        "我每年5月1日回家",
        "目前天气不错，以后天天跑步",
        "写一下周报，加上周末的数据",
        "我在今日头条看《明天会更好》",
        "下单三天后自动取消，删除7天前的日志",
    ] {
        assert_eq!(resolve(text, said()), Resolved { text: text.into(), dates: Vec::new() });
    }
}

#[test]
fn absolute_dates_stay_and_count() {
    for (text, dates) in [
        ("from 2025-06-01 to 3 July 2026", "2025-06-01 2026-07-03"),
        ("The gala is Friday, May 9th", "2025-05-09"),
        ("The deadline is Jan 5", "2026-01-05"),
        ("We met on November 20", "2024-11-20"),
        ("5月20号（周二）要交，2024年2月29日签的", "2025-05-20 2024-02-29"),
        ("February 30, or in June", ""),
    ] {
        let dates = dates.split_whitespace().map(|date| date.parse().unwrap()).collect();
        assert_eq!(resolve(text, said()), Resolved { text: text.into(), dates });
    }
}

#[test]
fn a_query_names_its_periods() {
    let named = |query, now| periods(query, now).iter().map(|days| format!("{days:?}")).collect::<Vec<_>>().join(" ");
    for (query, expected) in [
        ("what did I cook in May 2023?", "2023-05-01..=2023-05-31"),
        ("last week", "2025-03-24..=2025-03-30"),
        ("trips in June", "2024-06-01..=2024-06-30"),
        ("books in 2022", "2022-01-01..=2022-12-31"),
        ("over the past two weeks", "2025-03-19..=2025-04-02"),
        ("上个月聊了什么", "2025-03-01..=2025-03-31"),
        ("4月2日", "2025-04-02..=2025-04-02"),
        ("最近三天", "2025-03-30..=2025-04-02"),
        ("may I see port 2022", ""),
    ] {
        assert_eq!(named(query, Some(said())), expected, "{query}");
    }
    assert_eq!(named("yesterday or 2023年5月", None), "2023-05-01..=2023-05-31");
}

#[test]
fn a_date_beyond_the_calendar_stays() {
    let text = "in 999 years it will be next year";
    assert_eq!(resolve(text, "9999-06-01".parse().unwrap()).text, text);
}
