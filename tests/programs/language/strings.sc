#include <stdio.h>
#include <string.h>

input private char name[6];
input open char greeting[];

static const char *const days[] = {"Mon", "Tues", "Wednes"};

static void copy(char *to, const char *from) {
    while ((*to++ = *from++) != '\0')
        ;
}

int main(void) {
    char buffer[16];
    copy(buffer, greeting);
    printf("%s, %s! %zu %zu\n", buffer, name, strlen(buffer), strlen(name));

    for (size_t i = 0; i < sizeof name; i++)
        if ('a' <= name[i] && name[i] <= 'z') name[i] += 'A' - 'a';
    puts(name);
    putchar(name[1]);
    putchar('\n');

    for (int i = 0; i < 3; i++) printf("%s" "day ", days[i]);
    char exact[3] = "abc", escapes[] = "\t\"\\\x41\101\0hidden";
    printf("%c %zu %zu [%s]\n", exact[2], sizeof escapes, strlen(escapes), escapes);
    printf("%c %d %d %s %zu\n", "0123456789abcdef"[11], '\'', '\a', "naïve" + 2, sizeof "é");
    return 0;
}
