//! Fits the single values and the lists of a draft.

use std::rc::Rc;

use super::{Fitter, Flaw, TRIES, room};
use crate::ir::{Comparison, Domain, Entry, Item, Op, Read, Value, VarId};
use crate::runtime::input::Walker;
use crate::tools::generate::draft::allowed::Allowed;
use crate::tools::generate::draft::{DraftPart, List, Meaning, Single};
use crate::tools::generate::maker::CaseMaker;
use crate::tools::generate::survey::bounds::Extent;

/// The top of a number, a length or a side of which nothing is promised.
pub const USUAL: i64 = 100;

impl Fitter<'_, '_> {
    pub(super) fn read_single(&mut self, read: &Read, var: VarId) -> Result<(), Flaw> {
        let old = self.old_parts.next();
        let (allowed, meaning) = self.allowed(read, var)?;
        let mut single = self.fit_single(Some(var), allowed, meaning, old);
        single.value = match self.given.value(var) {
            Some(value) => self.number(&read.item, value, &single.allowed, read.span)?,
            None => self.untaken(&single),
        };
        self.set(var, self.value(&read.item, single.value));
        self.parts.push(DraftPart::Single(single));
        Ok(())
    }

    pub(super) fn read_list(
        &mut self,
        read: &Read,
        var: VarId,
        count: Option<Entry>,
    ) -> Result<(), Flaw> {
        let old = self.old_parts.next();
        let length = self.count(count, &[var], old)?;
        self.take_room(length.saturating_mul(room::ITEM), read.span)?;
        let (allowed, meaning) = match self.allowed(read, var) {
            Err(_) if length == 0 => (Rc::new(Allowed::range(0..=0)), Meaning::Number),
            allowed => allowed?,
        };
        let mut values = Vec::new();
        if let Some(given) = self.given.value(var) {
            for item in given.as_list() {
                values.push(self.number(&read.item, item, &allowed, read.span)?);
            }
        } else if let Some(DraftPart::List(old)) = old {
            let kept = old.values.iter().filter_map(|&value| self.kept(value, &allowed, meaning));
            values.extend(kept.take(length));
        }
        if values.len() < length {
            let CaseMaker { style, dice, .. } = self.maker;
            let close = style.close(&allowed, meaning, length, self.size);
            let drawn = style.list(
                close.as_ref().unwrap_or(&allowed),
                meaning,
                length - values.len(),
                dice,
            );
            values.extend(drawn.into_iter().map(|value| self.passing(value, read, var, &allowed)));
        }
        self.set(var, Value::list(values.iter().map(|&number| self.value(&read.item, number))));
        let length = self.maker.survey.length(count);
        self.parts.push(DraftPart::List(List { var, meaning, allowed, length, values }));
        Ok(())
    }

    /// This item of a list, or another if it fails a test that is promised of each.
    fn passing(&mut self, mut value: i64, read: &Read, list: VarId, allowed: &Allowed) -> i64 {
        let survey = self.maker.survey.clone();
        let tests = survey.demands(list).map_or(&[][..], |demands| &demands.tests);
        for _ in 0..if tests.is_empty() { 0 } else { TRIES } {
            let alone = Value::list([self.value(&read.item, value)]);
            self.engine().set(list, &alone);
            if self.passes(tests) {
                break;
            }
            value = allowed.uniform(&mut self.maker.dice);
        }
        value
    }

    /// The length of a list, or of the lists of a `repeat`.
    pub(super) fn count(
        &mut self,
        count: Option<Entry>,
        lists: &[VarId],
        old: Option<&DraftPart>,
    ) -> Result<usize, Flaw> {
        // Only brackets can show that a list is empty.
        let least = usize::from(!self.maker.survey.input.is_json);
        let given =
            || lists.iter().filter_map(|&list| Some(self.given.value(list)?.as_list().len()));
        let given: Vec<usize> = given().collect();
        let old =
            given.first().copied().or(old.and_then(DraftPart::length).map(|(length, _)| length));
        let length = match (count, old) {
            (Some(count), _) => self.engine().int(count)?,
            (None, Some(old)) => old.max(least) as i64,
            (None, None) => {
                let extents: Vec<Extent> = lists.iter().copied().map(Extent::Length).collect();
                let allowed = self.bounded(&extents, least as i64);
                self.draw(&allowed, Meaning::Count)
            }
        };
        let span = count.map_or(self.maker.survey.input.span, |count| self.span(count));
        match (length >= 0).then(|| usize::try_from(length).unwrap_or(usize::MAX)) {
            Some(length) if given.iter().all(|&own| own == length) => Ok(length),
            Some(_) => Err(Flaw::Impossible(span, "the recipe's list has another length")),
            None => Err(Flaw::Impossible(span, "this count is negative")),
        }
    }

    /// What the promises allow a size to be that the input does not write.
    pub(super) fn bounded(&mut self, extents: &[Extent], mut least: i64) -> Allowed {
        let (survey, mut most) = (self.maker.survey.clone(), i64::MAX);
        for bound in survey.bounds.iter().filter(|bound| extents.contains(&bound.extent)) {
            // The promise itself will meet the same fault.
            let Ok(limit) = self.engine().int(bound.limit) else { continue };
            match bound.op {
                Comparison::Less => most = most.min(limit.saturating_sub(1)),
                Comparison::AtMost => most = most.min(limit),
                Comparison::Equal => (least, most) = (least.max(limit), most.min(limit)),
                Comparison::AtLeast => least = least.max(limit),
                Comparison::Greater => least = least.max(limit.saturating_add(1)),
                Comparison::NotEqual => {}
            }
        }
        Allowed::range(
            least..=if most == i64::MAX { least.saturating_mul(2).max(USUAL) } else { most },
        )
    }

    pub(super) fn promised(&mut self, domain: &Domain) -> Result<Rc<Allowed>, Flaw> {
        if let Some((_, allowed)) = self.domains.iter().find(|(own, _)| *own == domain.values) {
            return Ok(allowed.clone());
        }
        let allowed = match self.maker.survey.program.code.entry(domain.values).op() {
            Op::Cells => Allowed::new([0..=self.size.cells() as i64 - 1]),
            _ => {
                let values = self.engine().eval(domain.values)?;
                if let Value::Cells(cells) = &values {
                    self.maker.spent += cells.len() as u64 / 4;
                }
                Allowed::of(&values, self.size)
            }
        };
        let nothing = Flaw::Impossible(self.span(domain.values), "there is nothing to choose from");
        let allowed = Rc::new(allowed.ok_or(nothing)?);
        self.domains.push((domain.values, allowed.clone()));
        Ok(allowed)
    }

    fn allowed(&mut self, read: &Read, var: VarId) -> Result<(Rc<Allowed>, Meaning), Flaw> {
        let survey = self.maker.survey.clone();
        let words = |words: Vec<&str>| {
            let fits = |word: &str| !read.packed || word.chars().count() == 1;
            Allowed::new((0..).zip(words).filter(|(_, word)| fits(word)).map(|(i, _)| i..=i))
        };
        let (allowed, meaning) = match &read.item {
            Item::Cell(domain) => return Ok((self.promised(domain)?, Meaning::Cell)),
            Item::Choice(choices) => {
                (words(choices.iter().map(|(word, _)| &**word).collect()), Meaning::Word)
            }
            Item::Word | Item::Literal(_) => {
                (words(survey.words.iter().map(|word| &**word).collect()), Meaning::Word)
            }
            Item::Line => (Some(Allowed::range(0..=survey.lines.len() as i64 - 1)), Meaning::Word),
            Item::Number(domain) => {
                let (meaning, digits) = (survey.meaning(var), 0..=9);
                let pin = self.maker.pins.get(&var).map(|&pin| Allowed::range(pin..=pin));
                let allowed = match domain {
                    _ if pin.is_some() => {
                        let promised = domain.as_ref().map(|own| self.promised(own)).transpose()?;
                        let limits = [promised, read.packed.then(|| Allowed::range(digits).into())];
                        let pin = limits.iter().flatten().fold(pin, |pin, own| pin?.within(own));
                        Some(pin.ok_or(Flaw::Impossible(
                            read.span,
                            "this does not allow the pinned value",
                        ))?)
                    }
                    Some(domain) if !read.packed => return Ok((self.promised(domain)?, meaning)),
                    Some(domain) => self.promised(domain)?.within(&Allowed::range(digits)),
                    None if read.packed => Allowed::new([digits]),
                    None => Allowed::new([1..=if meaning == Meaning::Side { 20 } else { USUAL }]),
                };
                (allowed, meaning)
            }
        };
        Ok((
            allowed
                .map(Rc::new)
                .ok_or(Flaw::Impossible(read.span, "no allowed value can be written"))?,
            meaning,
        ))
    }

    fn kept(&self, value: i64, allowed: &Allowed, meaning: Meaning) -> Option<i64> {
        if meaning != Meaning::Cell {
            return Some(allowed.at_most(value));
        }
        let place = self.old.moved(value as usize, self.size)? as i64;
        allowed.contains(place).then_some(place)
    }

    /// Keeps the old value as nearly as is allowed, or else draws one.
    pub(super) fn fit_single(
        &mut self,
        var: Option<VarId>,
        allowed: Rc<Allowed>,
        meaning: Meaning,
        old: Option<&DraftPart>,
    ) -> Single {
        let kept = match old {
            Some(DraftPart::Single(old)) => self.kept(old.value, &allowed, meaning),
            _ => None,
        };
        let value = kept.unwrap_or_else(|| {
            let close = self.maker.style.close(&allowed, meaning, 1, self.size);
            self.draw(close.as_ref().unwrap_or(&allowed), meaning)
        });
        Single { var, meaning, allowed, value }
    }

    /// Its value, or another if that must differ from those of the earlier turns and does not.
    fn untaken(&mut self, &Single { var, ref allowed, value, .. }: &Single) -> i64 {
        let Some((_, taken)) = self.taken.iter().find(|(own, _)| Some(*own) == var) else {
            return value;
        };
        let (dice, spent) = (&mut self.maker.dice, &mut self.maker.spent);
        let anywhere = std::iter::repeat_with(|| allowed.uniform(dice)).take(TRIES);
        let tried = allowed.round_from(value).take(TRIES).chain(anywhere);
        tried
            .chain(allowed.round_from(value))
            .inspect(|_| *spent += 2)
            .find(|value| !taken.contains(value))
            .unwrap_or(value)
    }

    pub(super) fn value(&self, item: &Item, number: i64) -> Value {
        match item {
            Item::Cell(_) => Value::Cell(self.size.cell(number as usize)),
            Item::Choice(choices) => choices[number as usize].1.clone(),
            Item::Word => Value::Text(self.maker.survey.words[number as usize].clone()),
            Item::Line => Value::Text(self.maker.survey.lines[number as usize].clone()),
            _ => Value::Int(number),
        }
    }
}
