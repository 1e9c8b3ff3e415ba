// What is declared `private`, or made from it, leaves encrypted even where the host could know it.
#include <stdbool.h>
#include <stdio.h>

input open int price;
input private int quantity;

struct offer {
    int number;
    private int bid;
};

private int global = 5;
private const long constant = 6;
private short table[2] = {7, 8};

static int same(int value) { return value; }
static void show(private int value) { printf("%d\n", value); }  // sends: [40] [1]
static private int hidden(void) { return 9; }
static private int forgotten(void) {}  // warning: missing-return
static struct offer offer(void) { return (struct offer){1, price}; }

int main(void) {
    show(price);
    show(1);
    private int quote = price, unset;
    printf("%d %d %d %d\n", quote, unset, quantity, price);  // sends: [40] [0] [3] 40
    printf("%d %ld %d\n", global, constant, table[1]);       // sends: [5] [6] [8]
    printf("%d %d\n", (private int)price, (private int)2);   // sends: [40] [2]
    printf("%d %d\n", hidden(), 0 * forgotten());            // sends: [9] [0]
    printf("%d %d\n", same(quote), same(price));             // sends: [40] 40
    printf("%d %d\n", offer().number, offer().bid);          // sends: 1 [40]

    int derived = quote / 3 + 1, copies[2] = {quote}, plain = 4;
    printf("%d %d %d\n", derived, copies[0], copies[1]);  // sends: [14] [40] [0]
    printf("%d %d\n", quote * 0, quantity - quantity);    // sends: [0] [0]
    printf("%d %d\n", quote > 10 ? 1 : 2, quote == 40);   // sends: [1] [1]

    private int *view = &plain;
    const short *alias = table;
    printf("%d %d %d\n", *view, *alias, ((private int[]){price})[0]);  // sends: [4] [7] [40]

    private bool flag = true;
    private unsigned largest = -1;
    private char text[] = "a";
    printf("%d %u %s\n", flag, largest, text);  // sends: [1] [4294967295] 2 [97] [0]
}
