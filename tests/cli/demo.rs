use crate::support::Sandbox;

#[test]
fn the_demo_folds_its_noise_and_keeps_the_outlier() {
    let report = Sandbox::new().json(&["--demo"]);
    let summary = &report["summary"];
    assert_eq!([&summary["real"], &summary["likely_noise"], &summary["noise"]], [5, 1, 60]);
}

#[cfg(unix)]
#[test]
fn the_demo_opens_in_the_explorer_and_leaves_its_counts() {
    let sandbox = Sandbox::new();
    let mut pty = crate::support::pty::Pty::spawn(&sandbox.command(&["--demo"]), 120, 32);
    assert_eq!(pty.wait_for("q quit").send("q").finish(), 0);
    assert!(pty.text().contains("5 real   1 likely noise   60 noise"));
}
