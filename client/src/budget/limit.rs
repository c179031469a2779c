//! How much of the order may run: a share, a count or a time.

use std::fmt;
use std::str::FromStr;

use e2e_impactd_proto::order::Ranked;
use e2e_impactd_proto::wording::{count, duration};
use e2e_impactd_proto::{Error, Result};
use jiff::SignedDuration;

use super::Timings;

const EXAMPLES: &str = "give a share of the suite (33%), a number of specs (20), or a time (10m, 90s, 1h30m)";
/// So that 7% of 100 specs, which floating point makes a little more than 7, is not rounded up to 8.
const ROUNDING: f64 = 1e-9;
/// Starting any spec takes this long, so none is free.
const LEAST_SECONDS: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Budget {
    Percent(f64),
    Specs(usize),
    Seconds(f64),
}

impl FromStr for Budget {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        let budget = if let Some(percent) = text.strip_suffix('%') {
            percent.trim_end().parse().ok().map(Self::Percent)
        } else if let Ok(specs) = text.parse() {
            Some(Self::Specs(specs))
        } else {
            text.parse::<SignedDuration>().ok().map(|time| Self::Seconds(time.as_secs_f64()))
        };
        match budget {
            Some(budget @ Self::Percent(percent)) if percent > 0.0 && percent <= 100.0 => Ok(budget),
            Some(budget @ Self::Specs(1..)) => Ok(budget),
            Some(budget @ Self::Seconds(seconds)) if seconds > 0.0 => Ok(budget),
            _ => Err(EXAMPLES),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match *self {
            Self::Percent(percent) => format!("{percent}%"),
            Self::Specs(specs) => count(specs, "spec"),
            Self::Seconds(seconds) => duration(seconds),
        })
    }
}

impl Budget {
    /// Those of `order` that do not fit, in that order.
    pub fn overflow<'a>(
        self,
        order: &[&'a Ranked],
        suite_size: usize,
        timings: Option<&Timings>,
    ) -> Result<Vec<&'a Ranked>> {
        let fitting = match (self, timings) {
            (Self::Specs(specs), _) => specs,
            (Self::Percent(percent), _) => ((percent * suite_size as f64 / 100.0 - ROUNDING).ceil() as usize).max(1),
            (Self::Seconds(seconds), Some(timings)) => return Ok(overtime(order, seconds, timings)),
            (Self::Seconds(_), None) => {
                return Err(Error::input(
                    "--budget is a time, and no spec's duration is known",
                    "pass --timings with a JSON or JUnit report of an earlier run, or give a share such as 33%",
                ));
            }
        };
        Ok(order.iter().skip(fitting).copied().collect())
    }
}

/// Takes what is urgent, then what is likeliest for its cost, as long as it fits.
fn overtime<'a>(order: &[&'a Ranked], mut seconds: f64, timings: &Timings) -> Vec<&'a Ranked> {
    let value = |place: usize| f64::from(order[place].weight) / timings.of(&order[place].spec).max(LEAST_SECONDS);
    let mut places: Vec<usize> = (0..order.len()).collect();
    places.sort_by(|&a, &b| order[b].urgency.cmp(&order[a].urgency).then(value(b).total_cmp(&value(a))));
    let mut left_out = Vec::new();
    for place in places {
        let cost = timings.of(&order[place].spec);
        if cost <= seconds + ROUNDING {
            seconds -= cost;
        } else {
            left_out.push(place);
        }
    }
    left_out.sort_unstable();
    left_out.into_iter().map(|place| order[place]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(spec: &str, weight: f32) -> Ranked {
        Ranked { spec: spec.to_owned(), weight, why: String::new(), urgency: None }
    }

    #[test]
    fn a_share_is_of_the_whole_suite_and_rounded_up() {
        let order: Vec<_> = (0..50).map(|number| ranked(&number.to_string(), 1.0)).collect();
        let order: Vec<_> = order.iter().collect();
        for (budget, suite_size, runs) in [("33%", 100, 33), ("33%", 52, 18), ("7%", 100, 7), ("0.01 %", 50, 1)] {
            let overflow = budget.parse::<Budget>().unwrap().overflow(&order, suite_size, None).unwrap();
            assert_eq!(order.len() - overflow.len(), runs, "{budget} of {suite_size}");
        }
    }

    #[test]
    fn a_time_takes_what_is_likeliest_for_its_cost_and_fits() {
        let order = [ranked("slow", 0.4), ranked("quick", 0.3), ranked("brisk", 0.2), ranked("remote", 0.001)];
        let durations = [("slow", 55.0), ("quick", 20.0), ("brisk", 20.0), ("remote", 15.0)];
        let timings = Timings::new(durations.map(|(spec, seconds)| (spec.to_owned(), seconds)).into());
        let overflow = "1m".parse::<Budget>().unwrap().overflow(&order.each_ref(), 4, timings.as_ref()).unwrap();
        assert_eq!(overflow.iter().map(|ranked| &ranked.spec).collect::<Vec<_>>(), ["slow"]);
    }

    #[test]
    fn times_are_read_as_people_write_them() {
        for text in ["90m", "1h30m", "1.5h", "90 min", "5400s", " 1h 30m "] {
            assert_eq!(text.parse(), Ok(Budget::Seconds(5400.0)), "{text}");
        }
    }
}
