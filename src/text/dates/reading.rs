//! Works out the period that a match of a date rule means. The rule's label picks the method, and its groups are the input.

use jiff::{
    Span,
    civil::{Date, Weekday},
};
use regex::Captures;

use crate::text::{is_han, rules::DATE_CONTEXT};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// With no year and no tense, a date up to this many days back is the one just gone, and any other is the one to come.
const RECENT_DAYS: i64 = 90;

#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    Day,
    Weekend,
    Week,
    Month,
    Year,
}

#[derive(Clone, Copy)]
pub struct Period {
    pub first: Date,
    pub last: Date,
    pub grain: Grain,
}

#[derive(Clone, Copy, PartialEq)]
enum Tense {
    Past,
    Future,
}

pub struct Reading<'a> {
    pub found: &'a Captures<'a>,
    pub sentence: &'a str,
    pub today: Option<Date>,
    pub is_query: bool,
}

impl Reading<'_> {
    pub fn period(&self, method: &str) -> Option<Period> {
        match method {
            "calendar" => self.calendar(),
            "shift" => self.shifted(),
            "weekday" => self.weekday(),
            "ago" => self.counted(-1),
            // "I built it in two days" is a duration.
            "within" => self.counted(1).filter(|_| self.tense() == Some(Tense::Future) && !self.is_habit()),
            "hence" => self.counted(1).filter(|_| !self.is_habit()),
            "recent" if self.is_query => self.recent(),
            "recent" | "no date" => None,
            other => unreachable!("no rule is labelled {other:?}"),
        }
    }

    /// "tomorrow", "last month", "下下周".
    fn shifted(&self) -> Option<Period> {
        let grain = self.grain();
        let (today, shift) = (self.today?, self.shift()?);
        let period = around(step(today, grain, shift)?, grain)?;
        // "We went this weekend", said on a Monday, is not the weekend to come.
        let looks_back = shift == 0 && period.first > today && self.tense() == Some(Tense::Past);
        (!looks_back).then_some(period)
    }

    fn counted(&self, direction: i64) -> Option<Period> {
        let grain = self.grain();
        around(step(self.today?, grain, direction * self.number("count")?)?, grain)
    }

    /// "the past two weeks", which ends today.
    fn recent(&self) -> Option<Period> {
        let (last, grain) = (self.today?, self.grain());
        Some(Period { first: step(last, grain, -self.number("count").unwrap_or(1))?, last, grain })
    }

    fn weekday(&self) -> Option<Period> {
        let (today, name) = (self.today?, self.group("weekday")?);
        let index = match WEEKDAYS.iter().position(|day| name.starts_with(day)) {
            Some(index) => index as i64,
            None => number(&name).unwrap_or(7) - 1,
        };
        let in_week = |shift: i64| step(monday(today)?, Grain::Day, 7 * shift + index);
        let this_week = in_week(0)?;
        let coming = || in_week(i64::from(this_week < today));
        let gone = || in_week(-i64::from(this_week >= today));
        let names_week = name.contains(is_han) || name.len() == 1 || self.found.name("week").is_some();
        let day = match self.shift() {
            Some(shift) if names_week || shift > 0 => in_week(shift),
            Some(0) if self.tense() == Some(Tense::Past) && this_week <= today => Some(this_week),
            Some(0) => coming(),
            Some(_) => gone(),
            // On a Friday, "on Friday" may be today or a week away.
            None if self.is_habit() || this_week == today => None,
            None if self.tense()? == Tense::Past => gone(),
            None => coming(),
        };
        around(day?, Grain::Day)
    }

    /// "3 May 2025", "in June", "明年3月", "下个月5号".
    fn calendar(&self) -> Option<Period> {
        let day = self.number("day");
        let month = self.number("month");
        let grain = if day.is_some() { Grain::Day } else { month.map_or(Grain::Year, |_| Grain::Month) };
        let on = |year: i64, month: i64| {
            let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.unwrap_or(1).try_into().ok()?);
            around(date.ok()?, grain)
        };
        if let Some(year) = self.number("year") {
            return on(year, month.unwrap_or(1));
        }
        let today = self.today?;
        let Some(month) = month else {
            let within = step(today, Grain::Month, self.shift()?)?;
            return on(within.year().into(), within.month().into());
        };
        let year = i64::from(today.year());
        let mut nearby = (year - 1..=year + 1).filter_map(|year| on(year, month));
        match self.shift() {
            Some(shift) if shift == 0 || self.found.name("unit").is_some() => on(year + shift, month),
            Some(1..) => nearby.find(|period| period.first > today),
            Some(_) => nearby.rfind(|period| period.last < today),
            None if !self.is_query && self.is_habit() => None,
            None => match self.tense() {
                Some(Tense::Past) => nearby.rfind(|period| period.first <= today),
                Some(Tense::Future) => nearby.find(|period| period.last >= today),
                None => {
                    step(today, Grain::Day, -RECENT_DAYS).and_then(|since| nearby.find(|period| period.last >= since))
                }
            },
        }
    }

    /// A query looks back unless it says otherwise.
    fn tense(&self) -> Option<Tense> {
        match (DATE_CONTEXT.has("past", self.sentence), DATE_CONTEXT.has("future", self.sentence)) {
            (true, false) => Some(Tense::Past),
            (false, true) => Some(Tense::Future),
            _ => self.is_query.then_some(Tense::Past),
        }
    }

    fn is_habit(&self) -> bool {
        DATE_CONTEXT.has("habit", self.sentence)
    }

    /// How many units from now.
    fn shift(&self) -> Option<i64> {
        let words = self.group("shift").or_else(|| self.group("week"))?;
        Some(match words.trim_start_matches("the ") {
            "大前" => -3,
            "day before yesterday" | "前" | "上上" => -2,
            "yesterday" | "last" | "this past" | "昨" | "去" | "上" => -1,
            "tomorrow" | "tmrw" | "tmr" | "next" | "明" | "下" => 1,
            "day after tomorrow" | "后" | "後" | "下下" => 2,
            "大后" | "大後" => 3,
            _ => 0,
        })
    }

    fn grain(&self) -> Grain {
        let unit = self.group("unit").unwrap_or_default();
        let has = |words: &[&str]| words.iter().any(|word| unit.contains(word));
        match () {
            () if has(&["weekend", "末"]) => Grain::Weekend,
            () if has(&["week", "周", "週", "星期", "拜"]) => Grain::Week,
            () if has(&["month", "月"]) => Grain::Month,
            () if has(&["year", "年"]) => Grain::Year,
            () => Grain::Day,
        }
    }

    fn number(&self, name: &str) -> Option<i64> {
        number(&self.group(name)?)
    }

    fn group(&self, name: &str) -> Option<String> {
        group(self.found, name).map(str::to_lowercase)
    }
}

/// Group `name`, or `name2` where a pattern has it in two places.
pub fn group<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    found.name(name).or_else(|| found.name(&format!("{name}2"))).map(|group| group.as_str())
}

/// Digits, an English number or month, or a Chinese number below a hundred.
fn number(word: &str) -> Option<i64> {
    let digit = |word: &str| match word {
        "两" | "兩" => Some(2),
        _ => "一二三四五六七八九".find(word).filter(|_| word.chars().count() == 1).map(|at| at as i64 / 3 + 1),
    };
    if let Some((tens, ones)) = word.split_once('十') {
        let or = |word: &str, absent| if word.is_empty() { Some(absent) } else { digit(word) };
        return Some(or(tens, 1)? * 10 + or(ones, 0)?);
    }
    let month =
        || MONTHS.iter().position(|month| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&month[..3])));
    let named = NUMBERS.iter().position(|number| *number == word || word == "a").or_else(month);
    word.parse().ok().or(named.map(|index| index as i64 + 1)).or_else(|| digit(word))
}

fn step(date: Date, grain: Grain, count: i64) -> Option<Date> {
    let span = match grain {
        Grain::Day => Span::new().try_days(count),
        Grain::Week | Grain::Weekend => Span::new().try_weeks(count),
        Grain::Month => Span::new().try_months(count),
        Grain::Year => Span::new().try_years(count),
    };
    date.checked_add(span.ok()?).ok()
}

fn monday(date: Date) -> Option<Date> {
    step(date, Grain::Day, -i64::from(date.weekday().since(Weekday::Monday)))
}

/// The period of this grain that `date` is in. A weekend is that of its week.
fn around(date: Date, grain: Grain) -> Option<Period> {
    let weekday = |index| step(monday(date)?, Grain::Day, index);
    let (first, last) = match grain {
        Grain::Day => (date, date),
        Grain::Weekend => (weekday(5)?, weekday(6)?),
        Grain::Week => (weekday(0)?, weekday(6)?),
        Grain::Month => (date.first_of_month(), date.last_of_month()),
        Grain::Year => (date.first_of_year(), date.last_of_year()),
    };
    Some(Period { first, last, grain })
}
