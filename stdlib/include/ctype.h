/* isalpha, toupper and the others need no declaration: see <__prelude.h>. */
