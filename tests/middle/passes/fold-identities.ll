declare void @use(i32)

define void @secc.start(i32 %x) {
  %same = add i32 %x, 0      ; removes: %same
  %total = sdiv i32 7, 0     ; adds: @use(i32 7)
  %other = add i32 %same, 1  ; adds: add i32 %x, 1
  call void @use(i32 %total)
  call void @use(i32 %other)
  %never = icmp slt i32 %x, %same
  br i1 %never, label %dead, label %end
dead:                        ; removes: dead:
  br label %end
end:
  ret void
}
