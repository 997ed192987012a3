//! BM25, for entries and for whole chats.

use super::{
    Signals, Weights,
    analyser::Term,
    postings::Posting,
    question::{Asked, Questions},
    typos,
    view::View,
};

/// The most unknown words that are respelt. A query with more is about something else, and not misspelt.
const RESPELT_WORDS: usize = 3;
/// Lists are read rarest first, until this many postings or one for two entries. Commoner terms would add little.
const POSTINGS: usize = 12_000;
/// BM25's b for a chat. Chats differ a hundredfold in length, and the longest hold every word.
const CHAT_LENGTH: f32 = 1.0;

/// A term that some admitted entry holds.
struct Sought<'a> {
    weight: f32,
    questions: Questions,
    /// How many admitted passages hold it.
    passages: usize,
    /// By segment.
    lists: Vec<&'a [Posting]>,
    /// Among entries; from `passages` until its lists are read.
    idf: f32,
}

pub struct Keywords<'a> {
    view: &'a View<'a>,
    weights: &'a Weights,
    /// Rarest first.
    sought: Vec<Sought<'a>>,
    /// The weights of the terms that no entry holds, and that have no respelling.
    unknown: f32,
    /// The weights of all the query's terms.
    pub size: f32,
    /// By entry and by chat: from 0 to 1.
    pub entries: Vec<f32>,
    pub chats: Vec<f32>,
    /// The entries that hold every term.
    pub complete: Vec<usize>,
    pub answers: Vec<Answer>,
}

/// The entry whose words best match one of the query's questions.
#[derive(Clone, Copy)]
pub struct Answer {
    pub entry: usize,
    pub question: Questions,
    /// From 0 to 1.
    pub score: f32,
}

impl<'a> Keywords<'a> {
    pub fn new(view: &'a View, asked: &[Asked], weights: &'a Weights) -> Self {
        let mut keywords = Self {
            view,
            weights,
            sought: Vec::new(),
            unknown: 0.0,
            size: asked.iter().map(|asked| asked.weight).sum(),
            entries: vec![0.0; view.entries.len()],
            chats: vec![0.0; view.chat_lengths.len()],
            complete: Vec::new(),
            answers: Vec::new(),
        };
        keywords.look_up(asked);
        keywords.scan();
        keywords
    }

    fn look_up(&mut self, asked: &[Asked]) {
        let mut unknown = Vec::new();
        for asked in asked {
            match self.seek(asked.term, asked.weight, asked.questions) {
                Some(sought) => self.sought.push(sought),
                None => unknown.push(asked),
            }
        }
        let respells = unknown.iter().filter(|asked| asked.word.is_some()).count() <= RESPELT_WORDS;
        for asked in unknown {
            let guesses = asked.word.iter().filter(|_| respells).flat_map(|word| typos::respellings(word));
            let guesses = guesses.filter_map(|term| self.seek(term, self.weights.respelt, asked.questions));
            match guesses.max_by_key(|guess| guess.passages) {
                Some(commonest) => self.sought.push(commonest),
                None => self.unknown += asked.weight,
            }
        }
        self.sought.sort_by_key(|sought| sought.passages);
    }

    fn seek(&self, term: Term, weight: f32, questions: Questions) -> Option<Sought<'a>> {
        let lists = self.view.segments.iter().map(|segment| segment.postings.get(term));
        let admitted = |(segment, list): (usize, &[Posting])| match self.view.partial[segment] {
            true => list.iter().filter(|posting| self.view.owner(segment, posting.passage()).is_some()).count(),
            false => list.len(),
        };
        let passages = lists.clone().enumerate().map(admitted).sum();
        (passages > 0).then(|| Sought { weight, questions, passages, lists: lists.collect(), idf: self.idf(passages) })
    }

    fn idf(&self, holders: usize) -> f32 {
        idf(holders, self.view.entries.len())
    }

    /// A word that one chat repeats in every message is still that chat's own, so rarity counts chats too.
    fn rarity(&self, entries: usize, chats: usize) -> f32 {
        self.idf(entries) * (idf(chats, self.chats.len()) + 0.5)
    }

    /// BM25's factor for a term's count in a text that is `length` times the mean.
    #[inline]
    fn saturate(&self, count: f32, length: f32, discount: f32) -> f32 {
        let saturation = self.weights.saturation;
        count * (saturation + 1.0) / (count + saturation * (1.0 - discount + discount * length))
    }

    #[inline]
    fn entry_factor(&self, entry: usize, count: usize) -> f32 {
        let count = if count == 0 { self.weights.context } else { count as f32 };
        self.saturate(count, self.view.entries[entry].length as f32 / self.view.mean_length, self.weights.length)
    }

    fn scan(&mut self) {
        let view = self.view;
        let mean_chat = view.mean_length * view.entries.len() as f32 / self.chats.len() as f32;
        let (mut holders, mut chats) = (Vec::new(), Vec::new());
        let mut holders_in_chat = vec![0_u32; self.chats.len()];
        let asked = self.sought.iter().fold(0, |all, sought| all | sought.questions);
        let questions = (0..Questions::BITS).map(|bit| 1 << bit).filter(|question| asked & question != 0);
        let mut by_question: Vec<_> = questions.map(|question| (question, vec![0.0; view.entries.len()])).collect();
        let mut read = 0;
        for number in 0..self.sought.len() {
            read += self.sought[number].passages;
            if number > 0 && read > POSTINGS.max(view.entries.len() / 2) {
                break;
            }
            self.read_holders(number, &mut holders);
            for &(entry, _) in &holders {
                let chat = view.entries[entry].chat();
                if holders_in_chat[chat] == 0 {
                    chats.push(chat);
                }
                holders_in_chat[chat] += 1;
            }
            self.sought[number].idf = self.idf(holders.len());
            let worth = self.sought[number].weight * self.rarity(holders.len(), chats.len());
            for &(entry, count) in &holders {
                let score = worth * self.entry_factor(entry, count);
                self.entries[entry] += score;
                for (question, scores) in &mut by_question {
                    scores[entry] += if self.sought[number].questions & *question != 0 { score } else { 0.0 };
                }
            }
            for chat in chats.drain(..) {
                let count = std::mem::take(&mut holders_in_chat[chat]) as f32;
                self.chats[chat] +=
                    worth * self.saturate(count, view.chat_lengths[chat] as f32 / mean_chat, CHAT_LENGTH);
            }
            if number == 0 && self.unknown == 0.0 {
                let holds_all =
                    |&entry: &usize| self.sought[1..].iter().all(|sought| !self.held(sought, entry).is_empty());
                self.complete = holders.iter().map(|&(entry, _)| entry).filter(holds_all).collect();
            }
        }
        let half_match = self.weights.half_match * self.rarity(1, 1);
        let of_questions = by_question.iter_mut().map(|(_, scores)| scores);
        for scores in [&mut self.entries, &mut self.chats].into_iter().chain(of_questions) {
            let scale =
                1.0 / (scores.iter().fold(0.0, |most, &score| if score > most { score } else { most }) + half_match);
            scores.iter_mut().for_each(|score| *score *= scale);
        }
        self.credit_questions(&by_question);
    }

    /// Each question is scaled by its own best match, so that neither chatter nor a wordier question drowns it.
    fn credit_questions(&mut self, by_question: &[(Questions, Vec<f32>)]) {
        let answer = |(question, scores): &(Questions, Vec<f32>)| {
            let (entry, &score) = scores.iter().enumerate().max_by(|one, other| one.1.total_cmp(other.1))?;
            Some(Answer { entry, question: *question, score })
        };
        self.answers = by_question.iter().filter_map(answer).collect();
        let Some(most) = self.answers.iter().map(|answer| answer.score).reduce(f32::max) else { return };
        let weight = self.weights.question;
        for (entry, score) in self.entries.iter_mut().enumerate() {
            let best = by_question.iter().fold(0.0, |best, (_, scores)| scores[entry].max(best));
            *score = (*score + weight * best) / (1.0 + weight * most);
        }
    }

    /// The entries that hold a term, with its count in each.
    fn read_holders(&self, number: usize, holders: &mut Vec<(usize, usize)>) {
        holders.clear();
        for (segment, list) in self.sought[number].lists.iter().enumerate() {
            for posting in *list {
                let Some(entry) = self.view.owner(segment, posting.passage()) else { continue };
                match holders.last_mut() {
                    Some((last, count)) if *last == entry => *count += posting.count(),
                    _ => holders.push((entry, posting.count())),
                }
            }
        }
    }

    /// A term's postings in one entry.
    fn held(&self, sought: &Sought<'a>, entry: usize) -> &'a [Posting] {
        let (list, passages) = (sought.lists[self.view.entries[entry].segment()], self.view.row(entry).passages());
        let list = &list[list.partition_point(|posting| posting.passage() < passages.start)..];
        &list[..list.iter().take_while(|posting| passages.contains(&posting.passage())).count()]
    }

    /// Whether an entry holds a term that another lacks, of one question or else of the whole query.
    pub fn adds_to(&self, entry: usize, other: usize, question: Option<Questions>) -> bool {
        let mut sought = self.sought.iter().filter(|sought| question.is_none_or(|bit| sought.questions & bit != 0));
        sought.any(|sought| !self.held(sought, entry).is_empty() && self.held(sought, other).is_empty())
    }

    /// The signals that come from words, and each passage's share of the entry's matches.
    pub fn explain(&self, entry: usize) -> (Signals, Vec<f32>) {
        let passages = self.view.row(entry).passages();
        let mut shares = vec![0.0; passages.len()];
        let mut signals = Signals { query_terms: self.size, ..Signals::default() };
        let (mut asked, mut matched) = (self.unknown * self.idf(0), 0.0);
        let (mut occurrences, mut occurring) = (0, 0.0);
        for sought in &self.sought {
            let (held, worth) = (self.held(sought, entry), sought.weight * sought.idf);
            asked += worth;
            if held.is_empty() {
                continue;
            }
            let count: usize = held.iter().map(|posting| posting.count()).sum();
            held.iter()
                .filter(|posting| posting.count() > 0)
                .for_each(|posting| shares[posting.passage() - passages.start] += worth);
            signals.matched_terms += sought.weight;
            signals.rarest_match = signals.rarest_match.max(worth / self.idf(0));
            matched += worth;
            occurrences += count;
            occurring += count as f32 * sought.idf;
        }
        if matched > 0.0 {
            let others = (self.view.entries[entry].length as usize).saturating_sub(occurrences);
            let others = others as f32 * self.idf(1 + self.view.entries.len() / 100);
            signals.query_coverage = matched / asked;
            signals.entry_coverage = occurring / (occurring + others).max(f32::EPSILON);
            shares.iter_mut().for_each(|share| *share /= matched);
        }
        (signals, shares)
    }
}

fn idf(holders: usize, of: usize) -> f32 {
    ((of as f32 + 1.0) / (holders.min(of) as f32 + 0.5)).ln()
}
