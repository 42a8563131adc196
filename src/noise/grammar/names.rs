//! Addresses, ids and host names.

use std::net::IpAddr;

/// An IP address, and its prefix length if it has one.
pub fn ip(text: &str) -> Option<(IpAddr, Option<u8>)> {
    match text.split_once('/') {
        Some((address, length)) => Some((address.parse().ok()?, Some(length.parse().ok()?))),
        None => Some((text.parse().ok()?, None)),
    }
}

pub fn is_uuid(text: &str) -> bool {
    is_hex_groups(text, '-', &[8, 4, 4, 4, 12])
}

pub fn is_mac(text: &str) -> bool {
    is_hex_groups(text, ':', &[2; 6])
}

fn is_hex_groups(text: &str, separator: char, lengths: &[usize]) -> bool {
    text.split(separator).map(str::len).eq(lengths.iter().copied())
        && text.chars().all(|c| c == separator || c.is_ascii_hexdigit())
}

/// An Azure Resource Manager id, in which case means nothing.
pub fn is_azure_id(text: &str) -> bool {
    let mut segments = text.splitn(4, '/');
    let has_root = match (segments.next(), segments.next(), segments.next()) {
        (Some(""), Some(root), Some(id)) if root.eq_ignore_ascii_case("subscriptions") => {
            is_uuid(id)
        }
        (Some(""), Some(root), Some(namespace)) => {
            root.eq_ignore_ascii_case("providers")
                && namespace.to_ascii_lowercase().starts_with("microsoft.")
        }
        _ => false,
    };
    has_root && !text.contains(['?', '\n'])
}

/// The name in lower case and without its final dot. Many file names have this shape too.
pub fn host(text: &str) -> Option<String> {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_*".contains(&b))
    };
    let (_, last) = name.rsplit_once('.').filter(|_| name.len() <= 253)?;
    let is_host =
        name.split('.').all(is_label) && last.starts_with(|c: char| c.is_ascii_alphabetic());
    is_host.then(|| name.to_ascii_lowercase())
}

/// The id of a subnet or a security group: something that a resource is only a member of.
pub fn is_membership_id(text: &str) -> bool {
    let is_hex = |id: &str| id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let collection = text.rsplit('/').nth(1).unwrap_or_default().to_ascii_lowercase();
    text.split_once('-').is_some_and(|(prefix, id)| matches!(prefix, "subnet" | "sg") && is_hex(id))
        || matches!(collection.as_str(), "subnets" | "subnetworks")
            && text.matches('/').count() >= 5
        || is_azure_id(text) && collection.ends_with("securitygroups")
}
