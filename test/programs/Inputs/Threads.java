import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Direct buffers and zlib's state come from malloc, and the collector's threads free them. */
public class Threads {
  static long work(long seed) {
    Random random = new Random(seed);
    CRC32 sum = new CRC32();
    for (int i = 0; i < 100; i++) {
      byte[] bytes = new byte[1 + random.nextInt(1 << random.nextInt(19))];
      random.nextBytes(bytes);
      ByteBuffer packed = ByteBuffer.allocateDirect(2 * bytes.length + 64);
      Deflater deflater = new Deflater(1);
      deflater.setInput(bytes);
      deflater.finish();
      deflater.deflate(packed);
      deflater.end();
      sum.update(packed.flip());
    }
    System.gc();
    return sum.getValue();
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<Future<Long>> sums = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      long seed = i;
      sums.add(pool.submit(() -> work(seed)));
    }
    pool.shutdown();
    for (Future<Long> sum : sums)
      System.out.println(sum.get());
  }
}
