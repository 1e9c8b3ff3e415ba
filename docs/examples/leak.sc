// The host would see whether this prints, and so learn something about the salary.
#include <stdint.h>
#include <stdio.h>

input private int32_t salary;

int main(void) {
    int yearly = 12 * salary;
    if (yearly > 100000)
        printf("top band\n"); // error: leak-branch
    return 0;
}
