// Copies its argument into a vector of 20 bytes, whether it fits or not.

// Rust's default allocator is malloc, so this line is all that it takes.
#[link(name = "secheap")]
extern "C" {}

fn main() {
    let text = std::env::args().nth(1).expect("usage: label TEXT");
    let mut label = Vec::<u8>::with_capacity(20);
    unsafe {
        std::ptr::copy_nonoverlapping(text.as_ptr(), label.as_mut_ptr(), text.len());
        label.set_len(text.len());
    }
    println!("{}", String::from_utf8_lossy(&label));
}
