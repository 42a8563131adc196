/// A review makes millions of small values. The system's allocator takes a third of its time for
/// them, and musl's more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tfsift::run()
}
