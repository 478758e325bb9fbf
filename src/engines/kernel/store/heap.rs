//! Objects, named by handles and freed when their last holder lets go.
//!
//! Compiled code reads and writes an object's words through its [`View`]. It is safe because of one
//! rule, which this file keeps: a view always describes memory that its object owns. Nothing else
//! is trusted, so even a handle that was freed, or made up, reaches only some object's words.

use std::ops::Range;
use std::rc::Rc;

use super::layout::Layout;
use super::table::Table;
use crate::engines::kernel::bitboards::field::Field;
use crate::engines::kernel::bitboards::plane::Plane;
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::bitboards::sparse::Sparse;
use crate::engines::kernel::collections::search::Search;
use crate::engines::kernel::collections::selections::Selections;
use crate::ir::meter;

/// How many bytes into the views an object's own lies, so that compiled code need not multiply.
pub type Handle = i64;

#[inline(always)]
fn slot(handle: Handle) -> usize {
    handle as usize / size_of::<View>()
}

/// Stands where there is no object yet. It may be retained and released freely.
pub const NOTHING: Handle = 0;

/// How much capacity a list gains at once. It is bounded, since capacity is memory in use.
const LEAST_GAIN: usize = 8;
const LARGEST_GAIN: usize = 4096;
/// So many freed buffers of up to so many words are kept for new lists.
const SPARE_BUFFERS: usize = 64;
const SPARE_WORDS: usize = 1024;

#[derive(Clone, Default)]
pub enum Body {
    #[default]
    Free,
    /// The items, side by side.
    List(Vec<i64>, Rc<Layout>),
    /// A set or a map.
    Table(Box<Table>),
    Text(String),
    Region(Sparse),
    Shape(Rc<Shape>),
    Field(Box<Field>),
    Search(Box<Search>),
    Selections(Box<Selections>),
}

/// What compiled code knows of an object.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default)]
pub struct View {
    /// The address of its words.
    pub address: usize,
    pub used: usize,
    /// The words that a list may grow to by `Push`. It is zero where `Store` is forbidden.
    pub capacity: usize,
    pub holders: i64,
    /// For a list, how many words at the front of its buffer have been removed. For a large region
    /// or a text, it is what flat code reads as `Fact::Start`.
    pub start: i64,
}

impl View {
    /// Where a list's items lie in its buffer.
    #[inline(always)]
    fn items(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.used
    }

    /// Shows a list's buffer from `start` on.
    fn show_from(&mut self, words: &mut [i64], start: usize) {
        (self.address, _, self.capacity) = writable(&mut words[start..]);
        self.start = start as i64;
    }
}

#[repr(C)]
pub struct Heap {
    /// The address of the views, and the last handle. Their number is a power of two, and never falls.
    views_address: usize,
    handle_mask: usize,
    views: Vec<View>,
    bodies: Vec<Body>,
    free: Vec<Handle>,
    spare: Vec<Vec<i64>>,
}

/// Defines a method that gives the one kind of body that the checker allows in some place.
macro_rules! accessor {
    ($name:ident, $variant:ident, $inner:ty) => {
        #[inline]
        pub fn $name(&self, handle: Handle) -> &$inner {
            let Body::$variant(inner) = self.body(handle) else { unreachable!("{CHECKED}") };
            inner
        }
    };
}

pub const CHECKED: &str = "the checker gave this value another type";

impl Default for Heap {
    fn default() -> Heap {
        let (views, bodies, free, spare) = Default::default();
        let mut heap = Heap { views_address: 0, handle_mask: 0, views, bodies, free, spare };
        heap.add(Body::Free);
        heap.views[slot(NOTHING)].holders = i64::MAX / 2;
        heap
    }
}

impl Heap {
    pub const LEAST_VIEWS: usize = 32;
    #[cfg(feature = "jit")]
    pub const VIEWS_OFFSET: usize = std::mem::offset_of!(Heap, views_address);
    #[cfg(feature = "jit")]
    pub const MASK_OFFSET: usize = std::mem::offset_of!(Heap, handle_mask);

    accessor!(table, Table, Table);
    accessor!(text, Text, str);
    accessor!(region, Region, Sparse);
    accessor!(shape, Shape, Rc<Shape>);
    accessor!(field, Field, Field);

    /// A list's buffer may run on past both ends of its items, so read those with [`Self::list`].
    #[inline]
    pub fn body(&self, handle: Handle) -> &Body {
        &self.bodies[slot(handle)]
    }

    #[inline]
    pub fn list(&self, handle: Handle) -> (&[i64], &Rc<Layout>) {
        let Body::List(words, item) = self.body(handle) else { unreachable!("{CHECKED}") };
        (&words[self.view(handle).items()], item)
    }

    /// Quicker than [`Self::change`], for a change that needs no other object.
    #[inline(always)]
    pub fn change_table<T>(&mut self, handle: Handle, change: impl FnOnce(&mut Table) -> T) -> T {
        let view = &mut self.views[slot(handle)];
        let Body::Table(table) = &mut self.bodies[slot(handle)] else { unreachable!("{CHECKED}") };
        (view.used, view.capacity) = (0, 0);
        let result = change(table);
        (view.address, view.used, view.capacity) = writable(table.shown_mut());
        result
    }

    #[inline(always)]
    pub fn view(&self, handle: Handle) -> &View {
        &self.views[slot(handle)]
    }

    /// The caller holds the new object, which holds whatever handles are in `body`.
    #[inline]
    pub fn add(&mut self, body: Body) -> Handle {
        meter::tick(12);
        let handle = self.free.pop().unwrap_or_else(|| self.new_handle());
        self.views[slot(handle)].holders = 1;
        self.put(handle, body);
        handle
    }

    fn new_handle(&mut self) -> Handle {
        self.bodies.push(Body::Free);
        if self.bodies.len() > self.views.len() {
            self.views.resize((2 * self.views.len()).max(Heap::LEAST_VIEWS), View::default());
            self.views_address = self.views.as_mut_ptr().expose_provenance();
            self.handle_mask = (self.views.len() - 1) * size_of::<View>();
        }
        ((self.bodies.len() - 1) * size_of::<View>()) as Handle
    }

    /// An empty buffer for a new list, which mostly has some room already.
    #[inline]
    pub fn buffer(&mut self) -> Vec<i64> {
        self.spare.pop().unwrap_or_default()
    }

    /// A new list with no items, and the capacity for a few.
    #[inline]
    pub fn add_empty_list(&mut self, item: Rc<Layout>) -> Handle {
        let mut words = self.buffer();
        words.extend_from_slice(&[0; LEAST_GAIN]);
        let list = self.add(Body::List(words, item));
        self.views[slot(list)].used = 0;
        list
    }

    #[inline]
    fn take(&mut self, handle: Handle) -> Body {
        let view = &mut self.views[slot(handle)];
        let mut body = std::mem::take(&mut self.bodies[slot(handle)]);
        if let Body::List(words, _) = &mut body {
            words.truncate(view.items().end);
            if view.start > 0 {
                words.drain(..view.items().start);
            }
        }
        (view.used, view.capacity) = (0, 0);
        body
    }

    #[inline]
    fn put(&mut self, handle: Handle, body: Body) {
        let (view, own) = (&mut self.views[slot(handle)], &mut self.bodies[slot(handle)]);
        // The place is free, so there is nothing to drop, and the call to do that is slow.
        std::mem::forget(std::mem::replace(own, body));
        (view.address, view.used, view.capacity) = match own {
            Body::List(words, _) => {
                view.start = 0;
                writable(words)
            }
            Body::Table(table) => writable(table.shown_mut()),
            Body::Text(text) => {
                view.start = short_text(text);
                (0, 0, 0)
            }
            Body::Region(region) => {
                let (start, words) = region.words();
                view.start = start as i64;
                (words.as_ptr().expose_provenance(), words.len(), 0)
            }
            Body::Field(field) => {
                let values = field.values_if_made();
                (values.as_ptr().expose_provenance(), values.len(), 0)
            }
            _ => (0, 0, 0),
        };
    }

    /// Changes an object, for all who hold it. Meanwhile it is out of the heap, and a list's buffer
    /// has exactly its items.
    #[inline]
    pub fn change<T>(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Body, &mut Heap) -> T,
    ) -> T {
        let mut body = self.take(handle);
        let result = change(&mut body, self);
        self.put(handle, body);
        result
    }

    /// Gives a list the capacity for at least so many more words.
    pub fn reserve(&mut self, handle: Handle, more: usize) {
        let view = &mut self.views[slot(handle)];
        let Body::List(words, _) = &mut self.bodies[slot(handle)] else {
            unreachable!("{CHECKED}")
        };
        let capacity = view.used + more.max(view.used.clamp(LEAST_GAIN, LARGEST_GAIN));
        words.resize(view.items().start + capacity, 0);
        view.show_from(words, view.items().start);
    }

    /// Closes up a list over some of its words. The shorter side moves, so it serves as a queue.
    pub fn remove(&mut self, handle: Handle, gone: Range<usize>) {
        let view = &mut self.views[slot(handle)];
        let Body::List(words, _) = &mut self.bodies[slot(handle)] else {
            unreachable!("{CHECKED}")
        };
        let (own, mut start) = (&mut words[view.items()], view.items().start);
        let (before, after) = (gone.start, own.len() - gone.end);
        meter::tick(4 + before.min(after) / 2);
        if before < after {
            own.copy_within(..before, gone.len());
            start += gone.len();
        } else {
            own.copy_within(gone.end.., before);
        }
        view.used = before + after;
        // The removals that made this much room have paid for moving the items back into it.
        if start > view.used {
            words.copy_within(start..start + view.used, 0);
            start = 0;
        }
        view.show_from(words, start);
    }

    #[inline(always)]
    pub fn retain(&mut self, handle: Handle) {
        self.views[slot(handle)].holders += 1;
    }

    #[inline(always)]
    pub fn release(&mut self, handle: Handle) {
        self.views[slot(handle)].holders -= 1;
        if self.view(handle).holders == 0 {
            self.discard(handle);
        }
    }

    /// Frees an object that has no holder left.
    #[inline(never)]
    pub fn discard(&mut self, handle: Handle) {
        let body = self.take(handle);
        body.visit_handles(&mut |inner| self.release(inner));
        if let Body::List(mut words, _) = body
            && (1..=SPARE_WORDS).contains(&words.capacity())
            && self.spare.len() < SPARE_BUFFERS
        {
            words.clear();
            self.spare.push(words);
        }
        self.free.push(handle);
    }

    /// Retains the handles in any number of values that lie side by side.
    #[inline]
    pub fn retain_all(&mut self, values: &[i64], layout: &Layout) {
        visit_handles(values, layout, &mut |handle| self.retain(handle));
    }

    #[inline]
    pub fn release_all(&mut self, values: &[i64], layout: &Layout) {
        visit_handles(values, layout, &mut |handle| self.release(handle));
    }

    /// Exchanges the caller's hold on an object for the only hold on an equal one.
    #[inline]
    pub fn unshared(&mut self, handle: Handle) -> Handle {
        if self.view(handle).holders == 1 { handle } else { self.copied(handle) }
    }

    fn copied(&mut self, handle: Handle) -> Handle {
        let copy = match self.body(handle) {
            Body::List(..) => {
                let mut words = self.buffer();
                let (own, item) = self.list(handle);
                words.extend_from_slice(own);
                Body::List(words, item.clone())
            }
            other => other.clone(),
        };
        meter::tick(copy.ticks_to_copy());
        copy.visit_handles(&mut |inner| self.retain(inner));
        self.release(handle);
        self.add(copy)
    }

    /// `None` unless `at` is one of the object's used words.
    #[inline(always)]
    pub fn load(&self, handle: Handle, at: i64) -> Option<i64> {
        let at = Some(at as usize).filter(|_| (at as u64) < self.view(handle).used as u64)?;
        match self.body(handle) {
            Body::List(words, _) => Some(words[self.view(handle).items().start + at]),
            Body::Region(region) => Some(region.words().1[at] as i64),
            Body::Table(table) => Some(table.shown()[at]),
            Body::Field(field) => Some(field.values_if_made()[at]),
            _ => None,
        }
    }

    /// The used words of a list or a table. Anything else has none that may be written.
    #[inline(always)]
    pub fn words_mut(&mut self, handle: Handle) -> &mut [i64] {
        match &mut self.bodies[slot(handle)] {
            Body::List(words, _) => &mut words[self.views[slot(handle)].items()],
            Body::Table(table) => table.shown_mut(),
            _ => &mut [],
        }
    }

    /// Adds words to the end of a list, to be filled in. `None` if they do not fit its capacity.
    #[inline(always)]
    pub fn pushed(&mut self, handle: Handle, count: usize) -> Option<&mut [i64]> {
        let view = &mut self.views[slot(handle)];
        let Body::List(words, _) = &mut self.bodies[slot(handle)] else { return None };
        let added = words.get_mut(view.items().end..view.items().end + count)?;
        view.used += count;
        Some(added)
    }

    #[inline(always)]
    pub fn popped(&mut self, handle: Handle, count: usize) -> Option<&[i64]> {
        let view = &mut self.views[slot(handle)];
        let Body::List(words, _) = &self.bodies[slot(handle)] else { return None };
        view.used = view.used.checked_sub(count)?;
        Some(&words[view.items().end..][..count])
    }
}

#[inline(always)]
fn writable(words: &mut [i64]) -> (usize, usize, usize) {
    (words.as_mut_ptr().expose_provenance(), words.len(), words.len())
}

/// A text of up to seven bytes as a number, in the order of the texts. A longer one gives -1.
fn short_text(text: &str) -> i64 {
    if text.len() > 7 {
        return -1;
    }
    let bytes = text.bytes().fold(0, |bytes, byte| bytes << 8 | i64::from(byte));
    bytes << (8 * (7 - text.len())) << 3 | text.len() as i64
}

/// Visits the handles in any number of values that lie side by side.
#[inline]
pub fn visit_handles(values: &[i64], layout: &Layout, visit: &mut (impl FnMut(Handle) + ?Sized)) {
    if !layout.handles.is_empty() {
        meter::tick(2 * values.len());
        for value in values.chunks_exact(layout.width) {
            layout.handles.iter().for_each(|&at| visit(value[at]));
        }
    }
}

impl Body {
    #[inline]
    fn visit_handles(&self, visit: &mut dyn FnMut(Handle)) {
        match self {
            Body::List(words, item) => visit_handles(words, item, visit),
            Body::Table(table) => table.visit_handles(visit),
            Body::Search(search) => search.visit_handles(visit),
            Body::Selections(selections) => selections.visit_handles(visit),
            Body::Free | Body::Text(_) | Body::Region(_) | Body::Shape(_) | Body::Field(_) => {}
        }
    }

    /// A region or a shape shares its contents with its copy, and pays when it changes them.
    fn ticks_to_copy(&self) -> usize {
        match self {
            Body::List(words, _) => words.len(),
            Body::Table(table) => 60 + table.words_held(),
            Body::Text(text) => 20 + text.len() / 8,
            Body::Field(field) => 40 + field.values_if_made().len(),
            Body::Free
            | Body::Region(_)
            | Body::Shape(_)
            | Body::Search(_)
            | Body::Selections(_) => 0,
        }
    }
}
