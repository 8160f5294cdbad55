//! Relative, `/`-separated paths, as stored files hold them on every system.

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The file's name up to its first dot.
pub fn base_name(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or(path)
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

/// In lower case, and empty if there is none.
pub fn extension(path: &str) -> String {
    match file_name(path).rsplit_once('.') {
        Some((_, extension)) => extension.to_ascii_lowercase(),
        None => String::new(),
    }
}

/// Whether a module's file lies outside the module's folder.
pub fn is_linked(path: &str) -> bool {
    path.starts_with("./") || path.starts_with("../") || std::path::Path::new(path).is_absolute()
}

/// The path that `reference` means when the file at `from` holds it. It may start with `..`.
pub fn resolve(from: &str, reference: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder(from).split('/').chain(reference.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    // A share on a Windows network starts with two.
    let slashes = from.len() - from.trim_start_matches('/').len();
    let root = &from[..slashes.min(2)];
    format!("{root}{}", parts.join("/"))
}

/// The reference by which the file at `from` reaches the one at `to`.
pub fn reference(from: &str, to: &str) -> String {
    let from: Vec<_> = folder(from).split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = to.split('/').filter(|part| !part.is_empty()).collect();
    let to_folders = &to[..to.len().saturating_sub(1)];
    let shared = from.iter().zip(to_folders).take_while(|(a, b)| a == b).count();
    format!("{}{}", "../".repeat(from.len() - shared), to[shared..].join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_and_can_be_written_again() {
        let cases = [("a/b.xml", "../c/d.xml", "c/d.xml"), ("b.xml", "c.xml", "c.xml"), ("a/b", "c", "a/c")];
        for (from, written, to) in cases {
            assert_eq!(resolve(from, written), to);
            assert_eq!(reference(from, to), written);
        }
        assert_eq!(resolve("b.xml", "..\\..\\x/./y"), "../../x/y");
        assert_eq!(resolve("//server/share/a/b.xml", "../c.xml"), "//server/share/c.xml");
    }
}
