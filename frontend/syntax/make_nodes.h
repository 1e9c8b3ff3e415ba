#pragma once

#include <memory>
#include <utility>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"

/// Makes nodes of the AST from their parts.
namespace secc::frontend {

inline ast::ExpressionPtr makeExpression(Location location, ast::Expression::Node node) {
  return std::make_unique<ast::Expression>(ast::Expression{location, std::move(node)});
}

template <typename Node>
std::unique_ptr<Node> boxed(Node node) {
  return std::make_unique<Node>(std::move(node));
}

inline ast::UnaryOperator unaryOperatorSpelled(char spelling) {
  switch (spelling) {
    case '+':
      return ast::UnaryOperator::Plus;
    case '-':
      return ast::UnaryOperator::Minus;
    case '~':
      return ast::UnaryOperator::Complement;
    case '!':
      return ast::UnaryOperator::Not;
    case '&':
      return ast::UnaryOperator::AddressOf;
    default:
      return ast::UnaryOperator::Dereference;
  }
}

inline ast::ExpressionPtr makeStep(const Token& op, bool isPostfix, ast::ExpressionPtr target) {
  return makeExpression(op.location, ast::Step{op.is("++") ? Operator::Add : Operator::Subtract,
                                               isPostfix, std::move(target)});
}

}  // namespace secc::frontend
