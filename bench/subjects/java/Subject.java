import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;

/** A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`. */
public class Subject {
  static long arithmetic(int units, int state) {
    for (int i = 0; i < units; i++) state = ((state ^ (state >>> 7)) * 1103515245 + 12345) & 0x3fffffff;
    return state;
  }

  static long table(int units, int state) {
    HashMap<Integer, Integer> counts = new HashMap<>();
    for (int i = 0; i < units; i++) {
      int key = (state + (i & 1023) * 7919) & 255;
      counts.put(key, counts.getOrDefault(key, 0) + 1);
    }
    return counts.size();
  }

  static long text(int units, int state) {
    long length = 0;
    for (int i = 0; i < units; i++) length += ("item " + (state + (i & 1023))).toUpperCase().length();
    return length;
  }

  static int entry(double factor, int kind, int units, int ticket) {
    int work = (int) Math.round(units * factor);
    long result = kind == 0 ? arithmetic(work, ticket) : kind == 1 ? table(work, ticket) : text(work, ticket);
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
