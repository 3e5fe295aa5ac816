//! Finds in the source every kernel that a backend ships. Each must be proved, or else be listed in `unproved.txt`.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use syn::{ImplItem, Item, TraitItem, Type, Visibility};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the scheme calls on every backend.
const SEAM: [&str; 3] = ["Ntt", "Kernels", "Hasher"];

/// The interpreter reads these backends' own machine code, so their primitives are part of whatever kernel uses them.
const INTERPRETED: [&str; 2] = ["avx2", "avx512"];
const PRIMITIVES: [&str; 3] = ["Lanes", "Vector", "Word"];

/// `proved` has a backend's name and a kernel's on each line.
pub fn check(root: &Path, proved: &str) -> Result<String> {
    let (Shipped { all: shipped, uninterpreted }, listed) = (shipped(root)?, listed(root)?);
    let proved: BTreeSet<String> = proved.lines().map(String::from).collect();
    let unproved = &shipped - &(&proved - &uninterpreted);
    let missing = unproved
        .difference(&listed)
        .map(|kernel| format!("{kernel} is neither proved nor in unproved.txt"));
    let stale = listed
        .difference(&unproved)
        .map(|kernel| format!("{kernel} is in unproved.txt, but is proved or gone"));
    match missing.chain(stale).collect::<Vec<_>>().join("\n") {
        faults if faults.is_empty() => Ok(format!(
            "{} kernels are proved, and the other {} listed",
            shipped.len() - listed.len(),
            listed.len()
        )),
        faults => Err(faults.into()),
    }
}

/// Each line of the list has some backends, a colon, and some kernels.
fn listed(root: &Path) -> Result<BTreeSet<String>> {
    let (text, mut listed) =
        (fs::read_to_string(root.join("checks/proofs/unproved.txt"))?, BTreeSet::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (backends, kernels) =
            line.split_once(": ").ok_or_else(|| format!("no colon in: {line}"))?;
        for backend in backends.split_whitespace() {
            listed.extend(kernels.split_whitespace().map(|kernel| format!("{backend} {kernel}")));
        }
    }
    Ok(listed)
}

struct Shipped {
    all: BTreeSet<String>,
    /// The methods that a backend writes for another CPU. A stand-in has its own, whose proofs say nothing of these.
    uninterpreted: BTreeSet<String>,
}

fn shipped(root: &Path) -> Result<Shipped> {
    let seam = seam(&items(&root.join("crates/kyber-core/src/backend"))?);
    let wide = wide(&items(&root.join("crates/kyber-simd/src/wide"))?);
    let mut shipped: BTreeSet<String> =
        seam.iter().map(|kernel| format!("portable {kernel}")).collect();
    let mut uninterpreted = BTreeSet::new();
    for folder in
        entries(&root.join("crates/kyber-simd/src/arch"))?.iter().filter(|path| path.is_dir())
    {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let backend = if name == "wasm" { "simd128" } else { &name };
        let own = own_methods(&items(folder)?);
        let mut kernels = [&seam[..], &own].concat();
        if kernels.iter().any(|kernel| kernel.starts_with("Wide::")) {
            kernels.extend(wide.clone());
        }
        if INTERPRETED.contains(&backend) {
            kernels.retain(|kernel| {
                !PRIMITIVES.iter().any(|name| kernel.starts_with(&format!("{name}::")))
            });
        } else {
            uninterpreted.extend(own.iter().map(|kernel| format!("{backend} {kernel}")));
        }
        shipped.extend(kernels.iter().map(|kernel| format!("{backend} {kernel}")));
    }
    Ok(Shipped { all: shipped, uninterpreted })
}

/// The methods of the [`SEAM`].
fn seam(items: &[Item]) -> Vec<String> {
    let mut methods = Vec::new();
    for item in items {
        let Item::Trait(item) = item else { continue };
        for method in item.items.iter().filter(|_| SEAM.iter().any(|name| item.ident == name)) {
            let TraitItem::Fn(method) = method else { continue };
            methods.push(format!("{}::{}", item.ident, method.sig.ident));
        }
    }
    methods
}

/// The methods that a backend writes for any trait.
fn own_methods(items: &[Item]) -> Vec<String> {
    let mut methods = Vec::new();
    for item in items {
        let Item::Impl(block) = item else { continue };
        let Some(name) = block.trait_.as_ref().and_then(|(_, path, _)| path.segments.last()) else {
            continue;
        };
        for method in &block.items {
            let ImplItem::Fn(method) = method else { continue };
            methods.push(format!("{}::{}", name.ident, method.sig.ident));
        }
    }
    methods
}

/// The public functions and methods of a batch.
fn wide(items: &[Item]) -> Vec<String> {
    let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
    let mut kernels = Vec::new();
    for item in items {
        match item {
            Item::Fn(function) if is_public(&function.vis) => {
                kernels.push(format!("wide::{}", function.sig.ident));
            }
            Item::Impl(block) => {
                let Type::Path(owner) = &*block.self_ty else { continue };
                for method in &block.items {
                    let (ImplItem::Fn(method), Some(owner)) = (method, owner.path.segments.last())
                    else {
                        continue;
                    };
                    kernels.extend(
                        is_public(&method.vis)
                            .then(|| format!("{}::{}", owner.ident, method.sig.ident)),
                    );
                }
            }
            _ => {}
        }
    }
    kernels
}

/// The items of every Rust file at or below `path`, with those of their inline modules.
fn items(path: &Path) -> Result<Vec<Item>> {
    fn flatten(item: Item) -> Vec<Item> {
        match item {
            Item::Mod(module) => {
                module.content.into_iter().flat_map(|(_, items)| items).flat_map(flatten).collect()
            }
            item => vec![item],
        }
    }
    let mut found = Vec::new();
    if path.is_dir() {
        for entry in entries(path)? {
            found.extend(items(&entry)?);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        found.extend(
            syn::parse_file(&fs::read_to_string(path)?)?.items.into_iter().flat_map(flatten),
        );
    }
    Ok(found)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}
