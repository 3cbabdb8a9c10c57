import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`. */
public class Subject {
  static final int[] SORTED = new int[4096];

  static {
    for (int index = 0; index < SORTED.length; index++) SORTED[index] = 3 * index;
  }

  record Item(int id, int[] parts) {}

  static long numeric(int units, int state) {
    double x = state;
    for (int i = 0; i < units; i++) x = Math.sqrt(x * 1.5 + 2);
    return (long) x;
  }

  static long search(int units, int state) {
    long found = 0;
    for (int i = 0; i < units; i++) {
      state = (state * 75 + 74) % 65537;
      found += Arrays.binarySearch(SORTED, state % 12288) & 1;
    }
    return found;
  }

  static long records(int units, int state) {
    Item[] ring = new Item[64];
    for (int i = 0; i < units; i++) ring[i & 63] = new Item(state, new int[] {i, state});
    return ring[0] == null ? 0 : ring[0].parts()[0];
  }

  static int entry(double factor, int kind, int units, int ticket) {
    int work = (int) Math.round(units * factor);
    long result = kind == 0 ? numeric(work, ticket) : kind == 1 ? search(work, ticket) : records(work, ticket);
    return result >= 0 ? ticket : -1;
  }

  /** A request holds four numbers and no other digits: its id and its three arguments. */
  static int[] numbersIn(String text) {
    int[] numbers = new int[5];
    for (int at = 0, found = 0; at < text.length(); at++) {
      if (Character.isDigit(text.charAt(at))) numbers[found] = numbers[found] * 10 + text.charAt(at) - '0';
      else if (at > 0 && Character.isDigit(text.charAt(at - 1))) found++;
    }
    return numbers;
  }

  public static void main(String[] arguments) throws IOException {
    double factor = Double.parseDouble(Files.readString(Path.of(System.getProperty("java.class.path"), "factor")));
    if (arguments.length > 0) {
      int[] numbers = numbersIn(String.join(" ", arguments));
      System.out.println(entry(factor, numbers[0], numbers[1], numbers[2]));
      return;
    }
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = requests.readLine()) != null; ) {
      int[] numbers = numbersIn(line);
      int value = entry(factor, numbers[1], numbers[2], numbers[3]);
      System.out.print("{\"id\": " + numbers[0] + ", \"ok\": true, \"value\": " + value + "}\n");
    }
  }
}
