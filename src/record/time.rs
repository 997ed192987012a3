use std::{fmt, str::FromStr};

use jiff::{
    Timestamp,
    civil::{self, Date},
    fmt::temporal::Pieces,
    tz::Offset,
};

use crate::Error;

const DAY_MILLIS: f64 = 86_400_000.0;

/// An instant with the UTC offset it was given in, since "tomorrow" and the date in a block are local.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    instant: Timestamp,
    offset: Offset,
}

impl Time {
    pub fn millis(self) -> i64 {
        self.instant.as_millisecond()
    }

    /// The calendar date where it was said.
    pub fn date(self) -> Date {
        self.offset.to_datetime(self.instant).date()
    }

    /// Exports give times so, wherever the user was.
    pub fn is_utc(self) -> bool {
        self.offset == Offset::UTC
    }

    /// Seconds east of Greenwich.
    pub fn offset(self) -> i32 {
        self.offset.seconds()
    }

    pub fn with_offset(self, seconds: i32) -> Self {
        Self { offset: Offset::from_seconds(seconds).unwrap_or(self.offset), ..self }
    }

    pub fn days_since(self, earlier: Time) -> f64 {
        (self.millis() - earlier.millis()) as f64 / DAY_MILLIS
    }

    pub fn plus_days(self, days: f64) -> Self {
        let instant = Timestamp::from_millisecond(self.millis() + (days * DAY_MILLIS) as i64);
        Self { instant: instant.unwrap_or(self.instant), ..self }
    }

    pub fn next_second(self) -> Self {
        self.plus_days(1000.0 / DAY_MILLIS)
    }

    /// The last second of `date`, in this time's offset.
    pub fn end_of(self, date: Date) -> Self {
        Self { instant: self.offset.to_timestamp(date.at(23, 59, 59, 0)).unwrap_or(self.instant), ..self }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_utc() {
            self.instant.fmt(formatter)
        } else {
            self.instant.display_with_offset(self.offset).fmt(formatter)
        }
    }
}

impl FromStr for Time {
    type Err = Error;

    /// A bare date is its midnight, and a time with no offset is UTC.
    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = |_| {
            Error::InvalidArgument(format!("{text:?} is not an ISO 8601 time, such as \"2026-04-02T09:30:00+08:00\""))
        };
        let pieces = Pieces::parse(text).map_err(invalid)?;
        let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
        let local = pieces.date().to_datetime(pieces.time().unwrap_or(civil::Time::midnight()));
        Ok(Self { instant: offset.to_timestamp(local).map_err(invalid)?, offset })
    }
}

super::as_string!(Time);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offset_is_kept_and_decides_the_date() {
        let time: Time = "2026-04-02T01:30:00+08:00".parse().unwrap();
        assert_eq!(time.to_string(), "2026-04-02T01:30:00+08:00");
        assert_eq!(time.date(), civil::date(2026, 4, 2));
        assert!(time < "2026-04-01T18:00:00Z".parse().unwrap());
    }

    #[test]
    fn a_bare_date_is_a_time_and_a_word_is_not() {
        assert_eq!("2026-04-02".parse::<Time>().unwrap().to_string(), "2026-04-02T00:00:00Z");
        assert!("yesterday".parse::<Time>().is_err());
    }
}
