; A dead cycle and an unused global go. An input is read even if nothing uses it.

declare i32 @secc.private_input(i32, i1)

@unused = global [1 x i64] zeroinitializer

define void @secc.start(i1 %again) {
entry:
  %read = call i32 @secc.private_input(i32 0, i1 true)
  br label %loop
loop:
  %circular = phi i32 [ %read, %entry ], [ %next, %loop ]
  %next = add i32 %circular, 1
  br i1 %again, label %loop, label %end
end:
  ret void
}
; CHECK-NOT: @unused
; CHECK: %read = call
; CHECK-NOT: %circular
