//! rustls wants `&'static` groups. Equal ones are leaked once, since some programs make a provider for
//! each connection.
//!
//! They are kept in a tree that only grows, and that has no lock: a forked child would wait for ever
//! for one that another thread of its parent held.

use std::any::Any;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use once_cell::race::OnceBox;

struct Node {
    group: Box<dyn Any + Send + Sync>,
    children: [OnceBox<Node>; 2],
}

pub fn make_static<T: Any + Clone + Hash + PartialEq + Send + Sync>(group: &T) -> &'static T {
    static ROOT: OnceBox<Node> = OnceBox::new();
    // The bits of the hash choose the way down, so a search takes about log₂ of the count in steps.
    let mut way = BuildHasherDefault::<DefaultHasher>::new().hash_one(group);
    let mut place = &ROOT;
    loop {
        // If two threads fill a place at once, one node stays, and both go on from that one.
        let new =
            || Box::new(Node { group: Box::new(group.clone()), children: Default::default() });
        let node = place.get_or_init(new);
        if let Some(known) = node.group.downcast_ref().filter(|&known| known == group) {
            return known;
        }
        place = &node.children[(way & 1) as usize];
        way = way.rotate_right(1);
    }
}
