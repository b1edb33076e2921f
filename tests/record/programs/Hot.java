/** usage: Hot SECONDS [STATUS]. Spends its time in plantedHot, 100 calls deep. */
public class Hot {
  static volatile Object kept;

  static long plantedHot() {
    long total = 1;
    for (long i = 0; i < 2000000; i++) total = total * 31 + i % 7;
    return total;
  }

  static long descend(int depth) {
    kept = new byte[4096];
    return depth == 0 ? plantedHot() : descend(depth - 1) + 1;
  }

  public static void main(String[] args) {
    System.out.println("working");
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    while (System.nanoTime() < end) kept = descend(100);
    System.exit(args.length > 1 ? Integer.parseInt(args[1]) : 0);
  }
}
