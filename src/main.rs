fn main() -> std::process::ExitCode {
    tfsift::run()
}
