//! Looking one item ahead, so that it is on its way to the cache while the one before is copied.

use core::iter::Peekable;

/// Gives the `items`, and shows `announce` each one but the first a step before its turn.
pub fn one_ahead<I: IntoIterator, F: Fn(&I::Item)>(
    items: I,
    announce: F,
) -> OneAhead<I::IntoIter, F> {
    OneAhead { items: items.into_iter().peekable(), announce }
}

pub struct OneAhead<I: Iterator, F> {
    items: Peekable<I>,
    announce: F,
}

impl<I: Iterator, F: Fn(&I::Item)> Iterator for OneAhead<I, F> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next()?;
        self.items.peek().inspect(|next| (self.announce)(next));
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}
