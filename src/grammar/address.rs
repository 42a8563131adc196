//! Addresses, ids and host names.

use std::net::IpAddr;

/// An IP address, and its prefix length if it has one.
pub fn ip(text: &str) -> Option<(IpAddr, Option<u8>)> {
    let Some((address, digits)) = text.split_once('/') else {
        return Some((text.parse().ok()?, None));
    };
    let length = digits.parse::<u8>().ok().filter(|length| length.to_string() == digits)?;
    Some((address.parse().ok()?, Some(length)))
}

/// An address by itself, or as a range that holds only it.
pub fn one_host(text: &str) -> Option<IpAddr> {
    let (address, length) = ip(text)?;
    let full = if address.is_ipv4() { 32 } else { 128 };
    length.is_none_or(|length| length == full).then_some(address)
}

pub fn is_uuid(text: &str) -> bool {
    is_hex_groups(text, '-', &[8, 4, 4, 4, 12])
}

/// A UUID or a MAC address, in lower case.
pub fn hex_groups(text: &str) -> Option<String> {
    (is_uuid(text) || is_hex_groups(text, ':', &[2; 6])).then(|| text.to_ascii_lowercase())
}

fn is_hex_groups(text: &str, separator: char, lengths: &[usize]) -> bool {
    text.split(separator).map(str::len).eq(lengths.iter().copied())
        && text.chars().all(|c| c == separator || c.is_ascii_hexdigit())
}

/// An Azure Resource Manager id, in lower case up to the end of its top-level resource. Below
/// that, each service decides whether case counts.
pub fn azure_id(text: &str) -> Option<String> {
    if !text.starts_with('/') {
        return None;
    }
    let lower = text.to_ascii_lowercase();
    let segments: Vec<&str> = lower.split('/').collect();
    let has_root = match segments[..] {
        ["", "subscriptions", id, ..] => is_uuid(id),
        ["", "providers", namespace, ..] => namespace.starts_with("microsoft."),
        _ => false,
    };
    if !has_root || text.contains(['?', '\n']) {
        return None;
    }
    // Types and names alternate. After `providers` come a namespace, a type and a name.
    let providers = (1..segments.len()).step_by(2).find(|at| segments[*at] == "providers");
    let top_level = providers.map_or(5, |at| at + 4).min(segments.len());
    let end = segments[..top_level].join("/").len();
    Some([&lower[..end], &text[end..]].concat())
}

/// The name in lower case and without its final dot. Many file names have this shape too.
fn host(text: &str) -> Option<String> {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_*".contains(&b))
    };
    if name.len() > 253 {
        return None;
    }
    let (_, last) = name.rsplit_once('.')?;
    let is_host =
        name.split('.').all(is_label) && last.starts_with(|c: char| c.is_ascii_alphabetic());
    is_host.then(|| name.to_ascii_lowercase())
}

/// A host name, after the numbers that an MX or SRV record has before it.
pub fn record_data(text: &str) -> Option<(String, String)> {
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let start = text[..text.len() - name.len()].rfind(' ').map_or(0, |space| space + 1);
    let (numbers, name) = text.split_at(start);
    Some((numbers.into(), host(name)?))
}

/// The id of a subnet or a security group: something that a resource is only a member of.
pub fn is_membership_id(text: &str) -> bool {
    let is_hex = |id: &str| id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let collection = text.rsplit('/').nth(1).unwrap_or_default().to_ascii_lowercase();
    text.split_once('-').is_some_and(|(prefix, id)| matches!(prefix, "subnet" | "sg") && is_hex(id))
        || matches!(collection.as_str(), "subnets" | "subnetworks")
            && text.matches('/').count() >= 5
        || azure_id(text).is_some() && collection.ends_with("securitygroups")
}
