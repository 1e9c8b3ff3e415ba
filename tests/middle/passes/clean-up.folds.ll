; Identities and constant branches fold. A division by 0 gives a number, not poison.

declare void @use(i32)

define void @secc.start(i32 %x) {
  %same = add i32 %x, 0
  %total = sdiv i32 7, 0
  %other = add i32 %same, 1
  call void @use(i32 %total)
  %never = icmp slt i32 %x, %same
  br i1 %never, label %dead, label %end
dead:
  call void @use(i32 0)
  br label %end
end:
  call void @use(i32 %other)
  ret void
}
; CHECK: end:
; CHECK-NEXT: %other = add i32 %x, 1
; CHECK-NEXT: @use(i32 7)
; CHECK-NEXT: @use(i32 %other)
; CHECK-NEXT: ret void
