import java.util.Scanner;

/** Home security, with a common mistake for `gridrule stress` to find. */
public class HomeSecurity {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int number = 1; number <= cases; number++) {
            int n = in.nextInt(), fee = in.nextInt(), best = 0;
            int[] city = new int[n * n];
            for (int cell = 0; cell < n * n; cell++) city[cell] = in.nextInt();
            for (int centre = 0; centre < n * n; centre++) {
                int[] ring = new int[2 * n];
                for (int cell = 0; cell < n * n; cell++) {
                    ring[Math.abs(cell / n - centre / n) + Math.abs(cell % n - centre % n)] += city[cell];
                }
                int served = 0;
                for (int k = 1; k <= 2 * n; k++) {
                    served += ring[k - 1];
                    if (served * fee > k * k + (k - 1) * (k - 1)) best = Math.max(best, served);
                }
            }
            System.out.println("#" + number + " " + best);
        }
    }
}
