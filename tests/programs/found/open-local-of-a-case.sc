// An open local of a private case is seen by nothing outside it, even when it is never read.
#include <stdio.h>

input private int choice;

int main(void) {
    int result = 0;
    switch (choice) {
    case 0: {
        open int unread = 3;
        result = 1;
    }
    default:
        result++;
    }
    printf("%d\n", result);
    return 0;
}
